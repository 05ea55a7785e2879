// A menu above the card keeps the focus when it closes, and would swallow the keys. This hands them back.
function watchMenus(onChoice) {
  const before = new WeakMap()
  const observer = new MutationObserver(changes => {
    for (const { target: menu, oldValue } of changes) {
      if (oldValue !== "true" || !menu.closest(".st-key-toolbar")) continue
      // Its text and its focus settle just after it closes.
      setTimeout(() => {
        if (menu.ariaExpanded === "true") return
        if (before.has(menu) && before.get(menu) !== menu.value) onChoice()
        before.delete(menu)
        menu.blur()
      })
    }
  })
  const remember = ({ target }) => before.set(target, target.value)
  document.addEventListener("focusin", remember)
  observer.observe(document.body, { subtree: true, attributeFilter: ["aria-expanded"], attributeOldValue: true })
  return () => {
    observer.disconnect()
    document.removeEventListener("focusin", remember)
  }
}
