// How the card gets on with the Streamlit page around it.

// A menu above the card keeps the focus when it closes, and would swallow the keys. This takes the focus from it.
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

// What stands above the card, and can push it down.
const ABOVE = "[data-testid=stMainBlockContainer], .st-key-notices, .st-key-toolbar"

// Sets --top, from which the card's style works out its height, and returns a function that stops doing so.
// A guest's page is not Streamlit's, and sets the height itself.
function fitToWindow(card) {
  const watched = new Set()
  const measure = () => {
    const page = card.closest("[data-testid=stMain]")
    if (!page) return
    // Streamlit may attach the card, or draw these parts, after this function was first called.
    for (const part of page.querySelectorAll(ABOVE)) watch(part)
    card.style.setProperty("--top", `${Math.round(card.getBoundingClientRect().top + page.scrollTop)}px`)
  }
  // Resizing inside the observer's own callback would make it report a loop.
  const observer = new ResizeObserver(() => requestAnimationFrame(measure))
  const watch = part => watched.has(part) || (watched.add(part), observer.observe(part, { box: "border-box" }))
  watch(card)
  return () => observer.disconnect()
}
