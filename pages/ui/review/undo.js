// Review's Undo. Streamlit's own button merges quick clicks into one, so this sends a running count of them.
const counts = new WeakMap()

export default function ({ parentElement: parent, data, setStateValue }) {
  if (counts.get(parent)?.turn !== data.turn) counts.set(parent, { turn: data.turn, id: `${Math.random()}`, count: 0 })
  const button = parent.querySelector("button") ?? parent.appendChild(document.createElement("button"))
  Object.assign(button, { className: "al-undo", textContent: "Undo", disabled: data.disabled })
  button.onclick = () => {
    counts.get(parent).count += 1
    setStateValue("clicks", counts.get(parent))
  }
}
