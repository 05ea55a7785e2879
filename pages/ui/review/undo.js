// Review's Undo and Redo. Streamlit's own buttons merge quick clicks into one, so this sends a running list of them.
// Runs that overlap can swallow a change, so the list is sent again until the server has caught up with it.
const RESEND_MS = 1000
const states = new WeakMap(), listening = new WeakMap()

export default function ({ parentElement: parent, data, setStateValue }) {
  if (states.get(parent)?.turn !== data.turn) states.set(parent, { turn: data.turn, id: `${Math.random()}`, steps: [] })
  const state = Object.assign(states.get(parent), { done: data.done, setStateValue })
  const send = () => {
    const { turn, id, steps, done } = state
    clearTimeout(state.timer)
    if (!parent.isConnected || states.get(parent) !== state || (done[id] ?? 0) >= steps.length) return
    state.setStateValue("clicks", { turn, id, steps: [...steps], sent: Date.now() })
    state.timer = setTimeout(send, RESEND_MS)
  }
  for (const [place, step] of ["Undo", "Redo"].entries()) {
    // Its text is set once: replacing it between the press and the release would cancel a click.
    const made = () => Object.assign(document.createElement("button"), { className: "al-undo", textContent: step })
    const button = parent.querySelectorAll("button")[place] ?? parent.appendChild(made()), change = data.changes[step]
    Object.assign(button, { disabled: !change, title: change && `${step} ${change}` })
    button.onclick = () => {
      state.steps.push(step)
      send()
    }
  }
  if (!listening.has(parent)) listening.set(parent, listenForKeys((event, _, typing) => !typing && pressButton(parent, event)))
  return () =>
    setTimeout(() => {
      if (parent.isConnected) return
      listening.get(parent)?.()
      listening.delete(parent)
    })
}

function pressButton(parent, event) {
  const button = parent.isConnected && parent.querySelectorAll("button")[["u", "r"].indexOf(keyOf(event))]
  if (button && !event.repeat) button.click()
  return Boolean(button)
}
