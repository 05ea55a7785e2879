// Review's Undo. Streamlit's own button merges quick clicks into one, so this sends a running count of them.
// Runs that overlap can swallow a change, so the count is sent again until the server has caught up with it.
const RESEND_MS = 1000
const states = new WeakMap()

export default function ({ parentElement: parent, data, setStateValue }) {
  if (states.get(parent)?.turn !== data.turn) states.set(parent, { turn: data.turn, id: `${Math.random()}`, count: 0 })
  const state = Object.assign(states.get(parent), { done: data.done, setStateValue })
  const send = () => {
    const { turn, id, count, done } = state
    clearTimeout(state.timer)
    if (!parent.isConnected || states.get(parent) !== state || (done[id] ?? 0) >= count) return
    state.setStateValue("clicks", { turn, id, count, sent: Date.now() })
    state.timer = setTimeout(send, RESEND_MS)
  }
  // Its text is set once: replacing it between the press and the release would cancel a click.
  const made = () => Object.assign(document.createElement("button"), { className: "al-undo", textContent: "Undo" })
  const button = parent.querySelector("button") ?? parent.appendChild(made())
  button.disabled = data.disabled
  button.onclick = () => {
    state.count += 1
    send()
  }
}
