// The row card. Users' text only ever goes in through textContent.
const KEYED_CLASSES = 9
const RESEND_MS = 2000
// A quicker save needs no notice, and painting one would slow it.
const SAVING_NOTICE_MS = 150
// A redraw of the charts holds up the next key, so a quick labeller gets a longer pause before one.
const SHORT_PAUSE_MS = 300, LONG_PAUSE_MS = 1400, QUICK_PACE_MS = 1800

const TEMPLATE = `
<div class="card" data-testid="row-card">
  <header><b class="title"></b><span class="badge">check row</span><span class="status" role="status"></span></header>
  <dl tabindex="0" aria-label="The row's cells"></dl>
  <p class="reason"></p>
</div>
<p class="problem" role="alert" hidden></p>
<input class="search" type="search" placeholder="Search the classes ( / ), then Enter" aria-label="Search the classes">
<div class="classes"></div>
<div class="tools">
  <button class="skip">Skip <kbd>S</kbd></button>
  <button class="undo">Undo <kbd>U</kbd></button>
  <button class="add">Add a class <kbd>A</kbd></button>
  <button class="help" aria-expanded="false">Keys <kbd>?</kbd></button>
  <span class="play"><button></button><input type="number" min="1" max="1000" value="20" aria-label="How many rows"></span>
</div>
<form hidden><input placeholder="Name of the new class" aria-label="Name of the new class"><button>Add</button></form>
<p class="keys" hidden><kbd>1</kbd> to <kbd>9</kbd> answer, <kbd>S</kbd> skips, <kbd>U</kbd> undoes, <kbd>A</kbd> adds a
  class, <kbd>/</kbd> searches a long list of classes, and <kbd>Esc</kbd> leaves a field or stops the answer key.</p>`

function element(tag, className, text) {
  return Object.assign(document.createElement(tag), { className, textContent: text ?? "" })
}

class Card {
  constructor(parent) {
    this.root = parent.appendChild(element("div", "al-card"))
    this.root.innerHTML = TEMPLATE
    this.find = selector => this.root.querySelector(selector)
    this.toPlay = 0
    this.paintedAt = Infinity
    this.lastSent = -Infinity
    this.onKey = event => this.key(event)
    document.addEventListener("keydown", this.onKey)
    this.onClick(this.find(".skip"), () => this.send({ kind: "skip" }))
    this.onClick(this.find(".undo"), () => this.send({ kind: "undo" }))
    this.find(".play button").onclick = event => event.detail > 1 || this.togglePlay()
    this.find(".add").onclick = () => this.showForm(this.find("form").hidden)
    this.find(".help").onclick = () => this.toggleHelp()
    this.find(".play input").oninput = () => this.drawPlay()
    this.find(".search").oninput = () => this.filter()
    this.find("form").onsubmit = event => {
      event.preventDefault()
      const name = this.find("form input").value.trim()
      if (name && this.send({ kind: "class", name })) this.showForm(false)
    }
  }

  // Input that waited in a busy browser's queue was aimed at an earlier row.
  sawRow(event) {
    return event.timeStamp >= this.paintedAt
  }

  // The second click of a double click would land on the next row.
  onClick(button, act) {
    button.onclick = event => event.detail > 1 || !this.sawRow(event) || act()
  }

  // Everything changes at the start of one frame, so a row takes keys from the moment that it is painted.
  update(component) {
    cancelAnimationFrame(this.frame)
    this.frame = requestAnimationFrame(() => this.show(component))
  }

  show(component) {
    const before = this.data
    const data = (this.data = component.data)
    this.component = component
    if (this.pending && data.receipt.id === this.pending.id) {
      clearTimeout(this.resendTimer)
      clearTimeout(this.noticeTimer)
      this.pending = null
      this.say(data.receipt.error)
      if (data.receipt.error) this.toPlay = 0
      if (!this.toPlay) this.idleTimer = setTimeout(() => component.setTriggerValue("idle", Date.now()), this.pause)
    }
    if (before && before.choices !== data.choices && !this.root.contains(document.activeElement)) {
      document.activeElement.blur() // Hands the keys back from the menu that was just used.
    }
    if (before?.version !== data.version) this.draw()
    this.find(".status").textContent = this.pending ? "Saving…" : data.last && `Saved: ${data.last}`
    this.drawPlay()
    this.root.dataset.ready = !this.pending
    this.playOn()
  }

  draw() {
    const { row, cells, classes, check, reason, last, skipped } = this.data
    const card = this.find(".card"), done = row === null
    // Before any change, or each would lay the page out again.
    this.find("dl").scrollTop = this.find(".classes").scrollTop = 0
    this.paintedAt = performance.now()
    if (done) delete card.dataset.row
    else card.dataset.row = row
    card.dataset.testid = done ? "all-done" : "row-card"
    card.classList.toggle("is-check", check)
    this.find(".title").textContent = done ? "No rows are left" : `Row ${(row + 1).toLocaleString("en")}`
    const farewell = `Download your table from Export.${skipped ? " Skipped rows can be labelled in Review." : ""}`
    this.find(".reason").textContent = done ? farewell : reason
    this.find("dl").classList.toggle("many", cells.length > 12)
    this.drawCells(cells)
    this.find(".search").hidden = done || classes.length <= KEYED_CLASSES
    this.find(".skip").disabled = done
    this.find(".undo").disabled = !last
    this.drawClasses(done ? [] : classes)
    if (!done && !classes.length) this.showForm(true)
  }

  // Every row has the same columns, so only the values are written again.
  drawCells(cells) {
    const list = this.find("dl")
    if (list.children.length !== cells.length) list.innerHTML = "<div><dt></dt><dd></dd></div>".repeat(cells.length)
    cells.forEach(([name, text, kind], place) => {
      const pair = list.children[place], [term, value] = pair.children, blank = !text.trim()
      pair.classList.toggle("long", kind === "text" || text.length > 40)
      value.classList.toggle("blank", blank)
      if (term.textContent !== name) term.textContent = name
      value.textContent = blank ? "blank" : text
    })
  }

  drawClasses(classes) {
    const list = this.find(".classes")
    const focused = [...list.children].indexOf(document.activeElement)
    const entries = classes.map((entry, place) => ({ ...entry, place }))
    list.classList.toggle("many", classes.length > KEYED_CLASSES)
    if (classes.length > KEYED_CLASSES) entries.sort((a, b) => (b.share ?? 0) - (a.share ?? 0))
    list.replaceChildren(
      ...entries.map(({ name, colour, share, place }) => {
        const button = element("button", "")
        button.style.cssText = `--colour: ${colour}; --share: ${100 * (share ?? 0)}%`
        if (place < KEYED_CLASSES) button.append(element("kbd", "", place + 1))
        button.append(element("span", "name", name))
        if (share !== null) button.append(element("small", "", `${Math.round(100 * share)}%`))
        this.onClick(button, () => this.answer(name))
        return button
      }),
    )
    list.children[focused]?.focus()
    this.filter()
  }

  filter() {
    const words = this.find(".search").value.toLowerCase().split(/\s+/)
    for (const button of this.find(".classes").children) {
      const name = button.querySelector(".name").textContent.toLowerCase()
      button.hidden = !words.every(word => name.includes(word))
    }
  }

  answer(name) {
    if (this.data.row !== null && this.send({ kind: "answer", name })) this.find(".search").value = ""
  }

  key(event) {
    const target = event.composedPath()[0]
    if (event.repeat && event.key === "Enter" && this.root.contains(target)) event.preventDefault()
    if (!this.sawRow(event) || event.repeat || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return
    if (event.key === "Escape") {
      this.toPlay = 0
      this.drawPlay()
      this.showForm(false)
      if (this.root.contains(target)) target.blur()
      return
    }
    if (event.key === "Enter" && target === this.find(".search") && (target.value.trim() || this.data.classes.some(one => one.share))) {
      const shown = [...this.root.querySelectorAll(".classes button:not([hidden]) .name")].map(one => one.textContent)
      const name = shown.find(one => one.toLowerCase() === target.value.trim().toLowerCase()) ?? shown[0]
      if (name !== undefined) this.answer(name)
      return
    }
    const typing = target.isContentEditable || target.matches?.("textarea, select, input:not([type=checkbox], [type=radio])")
    if (typing || document.querySelector("[role=dialog], [role=listbox], [data-testid=stPopoverBody]")) return
    const chosen = /^[1-9]$/.test(event.key) && this.data.classes[event.key - 1]
    const act = chosen
      ? () => this.answer(chosen.name)
      : {
          s: () => this.find(".skip").click(),
          u: () => this.find(".undo").click(),
          a: () => this.showForm(true),
          "/": () => this.find(".search").focus(),
          "?": () => this.toggleHelp(),
        }[event.key.toLowerCase()]
    if (act) {
      event.preventDefault()
      act()
    }
  }

  send(event) {
    const { version, row, number } = this.data
    if (this.pending || (this.toPlay && event.kind !== "key")) return false
    clearTimeout(this.idleTimer)
    this.pause = performance.now() - this.lastSent < QUICK_PACE_MS ? LONG_PAUSE_MS : SHORT_PAUSE_MS
    this.lastSent = performance.now()
    this.pending = { ...event, version, row, number, id: `${Date.now()}-${Math.random()}` }
    this.root.dataset.ready = "false"
    this.noticeTimer = setTimeout(() => (this.find(".status").textContent = "Saving…"), SAVING_NOTICE_MS)
    this.deliver(0)
    return true
  }

  deliver(attempt) {
    if (attempt > 1) this.say("This is not saved yet: the app is not answering. It will be sent again until it does.")
    this.component.setStateValue("outbox", { ...this.pending, attempt })
    this.resendTimer = setTimeout(() => this.deliver(attempt + 1), RESEND_MS)
  }

  togglePlay() {
    this.toPlay = this.toPlay ? 0 : this.playCount()
    this.batch = Math.ceil(this.toPlay / 20)
    this.drawPlay()
    this.playOn()
  }

  playCount() {
    return Math.min(1000, Math.max(1, Math.floor(this.find(".play input").value) || 1))
  }

  playOn() {
    const count = Math.min(this.batch, this.toPlay)
    if (this.data.row === null) this.toPlay = 0
    if (this.toPlay && this.send({ kind: "key", count })) this.toPlay -= count
  }

  drawPlay() {
    this.find(".play").hidden = !this.data.hasKey || this.data.row === null
    this.find(".play button").textContent = this.toPlay
      ? `Stop (${this.toPlay} to go)`
      : `Label the next ${this.playCount()} for me`
  }

  showForm(shown) {
    this.find("form").hidden = !shown
    this.find("form input").value = ""
    if (shown) this.find("form input").focus()
    else this.find("form input").blur()
  }

  toggleHelp() {
    const keys = this.find(".keys")
    keys.hidden = !keys.hidden
    this.find(".help").setAttribute("aria-expanded", !keys.hidden)
  }

  say(problem) {
    Object.assign(this.find(".problem"), { hidden: !problem, textContent: problem })
  }

  close() {
    document.removeEventListener("keydown", this.onKey)
    cancelAnimationFrame(this.frame)
    clearTimeout(this.resendTimer)
    clearTimeout(this.idleTimer)
    this.toPlay = 0
    this.root.remove()
  }
}

const cards = new WeakMap()

export default function (component) {
  const parent = component.parentElement
  if (!cards.has(parent)) cards.set(parent, new Card(parent))
  cards.get(parent).update(component)
  return () => {
    cards.get(parent)?.close()
    cards.delete(parent)
  }
}
