// A menu above the card keeps the focus when it closes, and would swallow the keys. This hands them back.
function watchMenus() {
  const observer = new MutationObserver(changes => {
    for (const { target: menu, oldValue } of changes) {
      // Its focus settles just after it closes.
      if (oldValue === "true" && menu.closest(".st-key-toolbar")) setTimeout(() => menu.ariaExpanded === "true" || menu.blur())
    }
  })
  observer.observe(document.body, { subtree: true, attributeFilter: ["aria-expanded"], attributeOldValue: true })
  return () => observer.disconnect()
}
