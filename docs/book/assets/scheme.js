// Light or dark: the system's choice, unless the reader has made one. It runs before the page is drawn.
"use strict";

{
  const menu = /** @type {HTMLSelectElement} */ (document.getElementById("scheme"));
  const system = matchMedia("(prefers-color-scheme: dark)");
  const apply = () => {
    const isDark = menu.value === "auto" ? system.matches : menu.value === "dark";
    document.body.dataset.mdColorScheme = isDark ? "slate" : "default";
    document.documentElement.style.colorScheme = isDark ? "dark" : "light"; // figures follow this
    document.querySelector("iframe")?.contentWindow?.postMessage({ isDark }, "*");
  };
  document.addEventListener("load", apply, { capture: true }); // a frame has to be there to hear
  system.onchange = apply;
  menu.onchange = () => {
    apply();
    localStorage.setItem("eddy-scheme", menu.value);
  };
  menu.value = localStorage.getItem("eddy-scheme") ?? "auto";
  apply();
}
