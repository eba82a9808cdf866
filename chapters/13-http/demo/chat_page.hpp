#pragma once

#include <string_view>

namespace eddy::ch13 {

/// What a browser gets for /chat. It opens a WebSocket to its own address.
inline constexpr std::string_view kChatPage = R"html(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Eddy's chat</title>
<link rel="icon" href="data:,">
<style>
  :root { color-scheme: light dark; font: 17px/1.5 system-ui, sans-serif; }
  body { display: flex; flex-direction: column; box-sizing: border-box; height: 100dvh;
         max-width: 40rem; margin: auto; padding: 1rem; }
  h1, p { margin: 0; }
  #log { flex: 1; overflow-y: auto; margin: 0.75rem 0; padding: 0.5rem 0.75rem;
         border: 1px solid GrayText; border-radius: 6px; }
  #log p { white-space: pre-wrap; overflow-wrap: anywhere; }
  .mine { font-weight: 600; text-align: right; }
  form { display: flex; gap: 0.5rem; }
  input { flex: 1; min-width: 0; }
  input, button { font: inherit; padding: 0.3rem 0.75rem; }
</style>
<h1>Eddy's chat</h1>
<p id="state" role="status">Connecting…</p>
<div id="log" role="log" aria-label="What has been said" tabindex="0"></div>
<form>
  <input aria-label="Your line" maxlength="4000" autocomplete="off" autofocus required>
  <button disabled>Say</button>
</form>
<script>
  const [state, log, form, input, button] = ["#state", "#log", "form", "input", "button"].map(
    (selector) => document.querySelector(selector));

  function show(text, className) {
    log.append(Object.assign(document.createElement("p"), { textContent: text, className }));
    log.scrollTop = log.scrollHeight;
  }

  const socket = new WebSocket(location.origin.replace("http", "ws") + location.pathname);
  socket.onopen = () => {
    state.textContent = "Connected. Open this page in a second tab, and say something.";
    button.disabled = false;
  };
  socket.onclose = ({ code }) => {
    state.textContent = `The connection has closed, with code ${code}. Reload to join again.`;
    button.disabled = true;
  };
  socket.onmessage = ({ data }) => data.split("\n").forEach((line) => show(line, "theirs"));
  form.onsubmit = (event) => {
    event.preventDefault();
    socket.send(input.value);
    show(input.value, "mine");
    form.reset();
  };
</script>
</html>
)html";

}  // namespace eddy::ch13
