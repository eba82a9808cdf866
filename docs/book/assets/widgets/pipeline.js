// A pipeline that the reader puts in order, and the way that one message then takes through it.
"use strict";

{
  /** @typedef {{isBytes: boolean, text: string}} Message */

  const JOBS = new Map([
    ["decode", "inbound: bytes to a string"],
    ["encode", "outbound: a string to bytes"],
    ["shout", "outbound: a string in capitals"],
    ["reply", "inbound: writes a string back"],
  ]);

  /** @param {Message} message */
  const describe = ({ isBytes, text }) => `${isBytes ? "bytes" : "string"} "${text}"`;

  /**
   * Each handler that the peer's "hi" reaches, and what it is given. A handler passes on a message
   * of any type that it has no use for.
   * @param {string[]} order
   * @param {boolean} fromTail Whether the reply is written through the channel.
   */
  const walk = (order, fromTail) => {
    /** @type {Message} */
    let message = { isBytes: true, text: "hi" };
    const visits = [];
    const replier = order.indexOf("reply");
    for (const name of order.filter((each) => each === "decode" || each === "reply")) {
      visits.push({ name, given: describe(message), isInbound: true });
      if (name === "reply" && !message.isBytes) {
        for (const next of order.slice(0, fromTail ? undefined : replier).reverse()) {
          if (next === "encode" || next === "shout") {
            visits.push({ name: next, given: describe(message), isInbound: false });
            const shouts = next === "shout" && !message.isBytes;
            message = {
              isBytes: message.isBytes || next === "encode",
              text: shouts ? message.text.toUpperCase() : message.text,
            };
          }
        }
        visits.push({ name: "head", given: describe(message), isInbound: false });
        const outcome = message.isBytes
          ? `The peer gets "${message.text}".`
          : "The write fails: a socket takes only bytes.";
        return { visits, outcome };
      }
      message = { ...message, isBytes: message.isBytes && name !== "decode" };
    }
    visits.push({ name: "tail", given: describe(message), isInbound: true });
    return { visits, outcome: "Nobody takes the message, and the tail drops it." };
  };

  const list = make("ol", { class: "handlers" });
  for (const [name, job] of JOBS) {
    const item = make("li", { "data-name": name });
    /** @type {(arrow: string, way: string, move: () => void) => Node} */
    const button = (arrow, way, move) => {
      const made = make("button", { "aria-label": `Move ${name} towards the ${way}` }, arrow);
      made.onclick = () => {
        move();
        made.focus();
        list.dispatchEvent(new Event("input", { bubbles: true }));
      };
      return made;
    };
    item.append(
      button("↑", "head", () => item.previousElementSibling?.before(item)),
      button("↓", "tail", () => item.nextElementSibling?.after(item)),
      make("code", {}, name),
      ` ${job}`,
    );
    list.append(item);
  }
  const throughChannel = Object.assign(document.createElement("input"), { type: "checkbox" });

  startWidget(
    "pipeline",
    'The peer sends "hi". Move one handler so that the write fails. Then mend that, without moving any.',
    [
      make("div", { class: "end" }, "head"),
      list,
      make("div", { class: "end" }, "tail"),
      make(
        "p",
        {},
        make(
          "label",
          {},
          throughChannel,
          " Reply with ",
          make("code", {}, "ctx.channel().write"),
          ", and not ",
          make("code", {}, "ctx.write"),
        ),
      ),
    ],
    () => {
      const order = [...list.children].map((item) => item.getAttribute("data-name") ?? "");
      const { visits, outcome } = walk(order, throughChannel.checked);
      const steps = visits.map(({ name, given, isInbound }) =>
        make(
          "li",
          { class: isInbound ? "blue" : "amber", "data-result": "visit" },
          `${name} ${isInbound ? "reads" : "writes"} ${given}`,
        ),
      );
      return [make("ol", { class: "visits" }, ...steps), make("p", {}, figure("outcome", outcome))];
    },
  );
}
