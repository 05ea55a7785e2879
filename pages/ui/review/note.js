// The note on the row that is being edited. It follows a click in the list at once, ahead of the app, so that what is
// typed straight after the click goes to that row. It is saved as the field is left.
const FOLLOW_WAIT_MS = 4000

class NoteField {
  constructor(parent, name) {
    this.root = parent.appendChild(Object.assign(document.createElement("label"), { className: "al-note" }))
    this.root.innerHTML = `<span></span><input placeholder="Type a note. It saves itself."><small role="alert"></small>`
    ;[this.title, this.input, this.problem] = this.root.children
    this.outbox = new Outbox(name, () => (this.problem.textContent = "The note is not saved yet. It will be sent again."))
    this.input.onchange = () => this.outbox.put({ row: this.row, text: this.input.value })
    this.follow = ({ detail }) => {
      this.show(detail)
      this.awaitedUntil = performance.now() + FOLLOW_WAIT_MS
    }
    addEventListener("al-row", this.follow)
  }

  update(component) {
    const { row } = component.data, receipt = this.outbox.update(component)
    if (receipt) this.problem.textContent = receipt.error
    if (row === this.row) this.awaitedUntil = 0
    const behind = performance.now() < this.awaitedUntil || (this.outbox.event && row === this.row)
    if (!behind && document.activeElement !== this.input) this.show(component.data)
  }

  show({ row, note }) {
    this.row = row
    this.title.textContent = `Note on row ${(row + 1).toLocaleString("en")}`
    this.input.value = this.outbox.events.findLast(event => event.row === row)?.text ?? note
  }

  close() {
    removeEventListener("al-row", this.follow)
    this.outbox.close()
    this.root.remove()
  }
}

const fields = new WeakMap()

export default function (component) {
  const parent = component.parentElement
  if (!fields.has(parent)) fields.set(parent, new NoteField(parent, component.data.name))
  fields.get(parent).update(component)
  return () =>
    setTimeout(() => {
      if (parent.isConnected) return
      fields.get(parent)?.close()
      fields.delete(parent)
    })
}
