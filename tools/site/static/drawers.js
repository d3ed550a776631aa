// On a narrow page the theme puts its two menus in drawers, which only a pointer can open.

const DRAWERS = { __navigation: [".sidebar-drawer", "Lectures"], __toc: [".toc-drawer", "On this page"] };

function openByKeyboard(toggle, drawer, name) {
  const buttons = [...toggle.labels].filter((label) => !label.matches(".overlay"));
  const set = (open) => {
    toggle.checked = open;
    buttons.forEach((button) => button.setAttribute("aria-expanded", open));
  };
  for (const button of buttons) {
    Object.assign(button, { tabIndex: 0, role: "button", ariaLabel: name });
    button.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      set(true);
      [...drawer.querySelectorAll("a")].find((link) => link.offsetParent).focus();
    });
  }
  drawer.addEventListener("keydown", ({ key }) => {
    if (key === "Escape") buttons.find((button) => button.offsetParent)?.focus();
  });
  // An open drawer would cover whatever has the focus next.
  document.addEventListener("focusin", ({ target }) => drawer.contains(target) || set(false));
  toggle.addEventListener("change", () => set(toggle.checked));
  addEventListener("hashchange", () => set(false));
  set(false);
}

document.addEventListener("DOMContentLoaded", () => {
  for (const [id, [drawer, name]] of Object.entries(DRAWERS)) {
    openByKeyboard(document.getElementById(id), document.querySelector(drawer), name);
  }
});
