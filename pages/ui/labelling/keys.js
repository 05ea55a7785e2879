// Hands the keyboard to the card or to Review's list, whatever was clicked last and whatever the layout.
const FIELDS = "textarea, select, input:not([type=checkbox], [type=radio], [role=combobox][aria-expanded=false])"
const CONTROLS = "a, button, summary, input, [role=radio], [role=tab]"
const OVERLAYS = "[role=dialog], [role=combobox][aria-expanded=true], [data-testid=stPopoverBody]"
// Safari ends the composition before it sends the Enter that accepts it, and then marks that key only by this code.
const COMPOSING = 229

function isComposing(event) {
  return event.isComposing || event.keyCode === COMPOSING
}

// The key's name. If the layout gives another character, such as & on AZERTY or ы in Russian, its position decides.
function keyOf({ key, code, shiftKey }) {
  if (/^[a-z0-9/?]$/i.test(key)) return key.toLowerCase()
  const digit = code.match(shiftKey ? /^Numpad(\d)$/ : /^(?:Digit|Numpad)(\d)$/)?.[1]
  const letter = /^[\p{L}\p{M}]+$/u.test(key) && !/^[a-z]+$/i.test(key) ? code.match(/^Key([A-Z])$/)?.[1] : undefined
  return digit ?? letter?.toLowerCase() ?? key
}

// `onKey(event, owner, typing)` returns whether it took the key. `owner` is the field that is being typed in, or the
// control that was reached by Tab, or null. A control that was only clicked has no claim, and no key presses it again.
function listenForKeys(onKey) {
  let tabbed = false
  const pointed = () => (tabbed = false)
  const pressed = event => {
    if (event.key === "Tab") tabbed = true
    const target = event.composedPath()[0]
    if (event.ctrlKey || event.metaKey || event.altKey || isComposing(event) || document.querySelector(OVERLAYS)) return
    const typing = target.isContentEditable || target.matches(FIELDS), control = !typing && target.closest(CONTROLS)
    const owner = typing || (control && tabbed) ? target : null
    const stray = control && !tabbed && ["Enter", " "].includes(event.key)
    if (!onKey(event, owner, typing || (tabbed && target.role === "combobox")) && !stray) return
    event.preventDefault()
    event.stopPropagation()
    if (control && !tabbed) target.blur()
  }
  addEventListener("keydown", pressed, true)
  addEventListener("pointerdown", pointed, true)
  return () => {
    removeEventListener("keydown", pressed, true)
    removeEventListener("pointerdown", pointed, true)
  }
}
