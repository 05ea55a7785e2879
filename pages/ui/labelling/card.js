// The row card. It is loaded after outbox.js, keys.js, row.js, classes.js and menus.js. Users' text goes in only through textContent.
// A quicker save needs no notice, and painting one would slow it.
const SAVING_NOTICE_MS = 150
// The card asks for the rows ahead until it has them all, each time after a longer wait.
const FETCH_MS = 220, FETCH_GROWTH = 1.2
// A redraw of the charts holds up the next key, so a quick labeller gets a longer pause before one.
const SHORT_PAUSE_MS = 300, LONG_PAUSE_MS = 1400, QUICK_PACE_MS = 1800, BEHIND_NOTICE = 3

// Nobody reads a row faster than this. A key that comes sooner after an unexpected row was meant for the row before.
const READING_MS = 400

const TEMPLATE = `
<div class="card" data-testid="row-card">
  <header><b class="title"></b><span class="badge"></span><span class="status" role="status"></span></header>
  <dl tabindex="0" aria-label="The row's cells"></dl>
  <footer><b class="ask"></b> <p class="reason"></p></footer>
</div>
<p class="problem" role="alert" hidden></p>
<div class="verdict" hidden>
  <button class="keep"><kbd>K</kbd><span><small>Keep its label</small><b></b></span></button>
  <button class="accept"><kbd>Y</kbd><span><small>Change it to the model's suggestion</small><b></b></span></button>
</div>
<div class="opinions" hidden></div>
<input class="search" type="search" aria-label="Search the classes">
<div class="classes"></div>
<div class="confirming" hidden>
  <button class="confirm"><span></span> <kbd>Enter</kbd></button>
  <button class="likely">Tick the guessed ones <kbd>Y</kbd></button>
</div>
<div class="tools">
  <button class="skip">Skip <kbd>S</kbd></button>
  <button class="undo">Undo <kbd>U</kbd></button>
  <button class="redo" hidden>Redo <kbd>R</kbd></button>
  <button class="add">Add a class <kbd>A</kbd></button>
  <button class="help" aria-expanded="false">Shortcuts <kbd>?</kbd></button>
</div>
<form hidden>
  <input placeholder="A name, or name: description" aria-label="The new class's name and, after a colon, a description"><button>Add</button>
</form>
<div class="play" hidden>
  <span>This table came with the right answers (an answer key), so you can skip ahead.</span>
  <input type="number" min="1" max="1000" value="20" aria-label="How many rows" title="How many rows"><button></button>
</div>
<p class="keys" hidden>Press a class's digit to <span class="one-keys">answer with it.</span><span class="several-keys">tick or
  untick it, and <kbd>Enter</kbd> to confirm.<span class="none-key"> <kbd>0</kbd> answers “none of these”.</span></span>
  <span class="verdict-keys"><kbd>K</kbd> keeps the label, and <kbd>Y</kbd> takes the suggestion. </span><kbd>S</kbd> skips,
  <kbd>U</kbd> undoes, <kbd>R</kbd> redoes, <kbd>A</kbd> adds a class, <kbd>/</kbd> searches a long list of classes, and
  <kbd>Esc</kbd> leaves a field or stops labelling from the answer key.</p>`

function questionFor({ label, opinions }, several) {
  if (label !== null && !opinions.length) return "Is this row's label right?"
  return several ? "Which classes fit this row? Tick them, then confirm." : "Which class is this row?"
}

// Names what was refused, in place of the "This" with which the server's message begins.
function refusal(title, error) {
  return error.startsWith("This was not saved") ? title + error.slice("This".length) : `${title}: ${error}`
}

function running() {
  return connected() && document.querySelector("[data-test-script-state=running]") !== null
}

// `data` is the saved project, `ahead` the row expected after the unsaved answer, and `face` whichever is painted.
class Card {
  constructor(parent, name) {
    this.root = parent.appendChild(element("div", "al-card"))
    this.root.innerHTML = TEMPLATE
    this.find = selector => this.root.querySelector(selector)
    // `toUndo` counts the undos that wait their turn. Below zero, it counts redos.
    this.toPlay = this.toUndo = this.behind = 0
    this.outbox = new Outbox(name, () => this.sayLate())
    this.classes = new ClassList(this.find(".classes"), this.find(".search"), (button, name) =>
      this.onClick(button, () => this.choose(name)),
    )
    this.ticked = new Set()
    this.stopWatching = watchMenus()
    this.stopFitting = fitToWindow(this.root)
    this.paintedAt = Infinity
    this.ahead = null
    this.lastSent = -Infinity
    this.stopListening = listenForKeys((...press) => this.key(...press))
    this.onClick(this.find(".skip"), () => this.send({ kind: "skip" }))
    this.onClick(this.find(".keep"), () => this.answer(this.face.label))
    this.onClick(this.find(".accept"), () => this.acceptSuggestion())
    this.onClick(this.find(".confirm"), () => this.confirm())
    this.onClick(this.find(".likely"), () => this.tick(this.face.likely))
    this.find(".undo").onclick = () => this.undo(1)
    this.find(".redo").onclick = () => this.undo(-1)
    this.find(".play button").onclick = event => event.detail > 1 || this.togglePlay()
    this.find(".add").onclick = () => this.showForm(this.find("form").hidden)
    this.find(".help").onclick = () => this.toggleHelp()
    this.find(".play input").oninput = () => this.drawPlay()
    this.find("form").onkeydown = event => void (event.key === "Enter" && isComposing(event) && event.preventDefault())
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
    const receipt = this.outbox.update(component), changed = before?.version !== data.version || before.row !== data.row
    // Fetching rows ahead can bring news of another tab. A key on its way must not land on the row that this brings.
    const unasked = !receipt && before !== undefined && before.row !== data.row
    if (receipt || changed) this.setSwitching(unasked)
    if (receipt) this.settle(receipt, before)
    else if (changed && !this.ahead) this.draw(data)
    this.find(".status").textContent = this.outbox.event ? "Saving…" : data.status
    Object.assign(this.find(".undo"), { disabled: !data.toUndo, title: data.toUndo && `Undo ${data.toUndo}` })
    Object.assign(this.find(".redo"), { hidden: !data.toRedo, title: `Redo ${data.toRedo}` })
    data.ahead.forEach(decodeAhead)
    this.root.dataset.ahead = data.moreAhead ? "coming" : data.ahead.length
    this.drawPlay()
    this.fetchAhead(receipt || changed ? FETCH_MS : this.fetchWait)
    this.undoOn()
    this.playOn()
  }

  settle({ error, refused }, before) {
    const { data, ahead, face } = this, [first, second] = refused
    clearTimeout(this.noticeTimer)
    this.ahead = null
    if (!this.outbox.late) this.say(error && `${refusal(first.title, error)}${second ? ` ${second.title} was not saved either.` : ""}`, first?.kind)
    if (error && first.kind === "class") this.showForm(true, first.name)
    if (error) this.toPlay = this.toUndo = 0
    if (face === ahead && ahead.row !== data.row && !this.outbox.event) {
      // A key may be on its way to the row that was painted ahead, and must not land on this one.
      this.setSwitching(true)
      if (!error) this.say(`${rowTitle(ahead.row)} was replaced by this row, because the project changed at that moment.`)
    }
    const paintedRight = !error && face === ahead && ahead.row === data.row && data.depth === before.depth + 1
    if (!paintedRight && (ahead || before?.version !== data.version || face.row !== data.row)) this.draw(data)
    if (this.outbox.event) this.paintAhead(this.outbox.event)
    else if (!this.toPlay) this.idleTimer = setTimeout(() => this.redrawCharts(), this.pause)
    // The charts wait for a pause, and after a few answers they say so (style.css).
    if (!this.toPlay && ++this.behind === BEHIND_NOTICE) document.body.classList.add("al-behind")
  }

  redrawCharts() {
    this.behind = 0
    document.body.classList.remove("al-behind")
    this.component.setTriggerValue("idle", Date.now())
  }

  // Asks the server for the rows that may come next, but only while it is idle.
  fetchAhead(wait) {
    clearTimeout(this.fetchTimer)
    this.fetchWait = wait
    if (!this.data.moreAhead) return
    this.fetchTimer = setTimeout(() => {
      const free = connected() && !running() && !this.outbox.event && !this.switching
      if (free) this.component.setTriggerValue("fetch", Date.now())
      this.fetchAhead(free ? wait * FETCH_GROWTH : wait)
    }, wait)
  }

  // Paints the row that follows the answer on its way to disk, if it is known.
  paintAhead({ kind, name, row }) {
    const ahead = kind === "answer" && row === this.data.row && this.data.ahead.find(({ after }) => after === null || after.includes(name))
    if (!ahead || !connected()) return
    this.ahead = ahead
    requestAnimationFrame(() => this.ahead === ahead && this.draw(ahead))
  }

  setSwitching(switching) {
    this.switching = switching
    clearTimeout(this.switchTimer)
    const free = () => {
      this.setSwitching(false)
      this.undoOn()
      this.playOn()
    }
    if (switching) this.switchTimer = setTimeout(free, READING_MS)
    this.root.dataset.ready = !switching && !this.outbox.event
  }

  draw(face) {
    const { classes, farewell } = this.data, done = face.row === null
    // Scroll first: doing so after a change would force an extra layout.
    this.find("dl").scrollTop = this.find(".classes").scrollTop = 0
    // A new class or another tab may redraw the row that is being answered.
    const ticked = face.row === this.face?.row && face.number === this.face.number ? this.ticked : face.ticked
    this.face = face
    this.paintedAt = performance.now()
    drawRow(this.find(".card"), face, farewell)
    this.find(".ask").textContent = done ? "" : questionFor(face, this.data.nothing !== null)
    this.find(".verdict").hidden = face.label === null
    this.root.classList.toggle("checking", face.label !== null)
    // A random row whose label is being checked still teaches the model, so it is no check row.
    this.find(".badge").textContent = face.label === null ? "check row" : "random row"
    for (const [button, name] of [[".keep", face.label], [".accept", face.suggestion]]) {
      this.find(`${button} b`).textContent = name
      this.find(button).style.setProperty("--colour", classes.find(one => one.name === name)?.colour)
    }
    // A label that was drawn at random comes with no suggestion.
    this.find(".accept").hidden = face.suggestion === face.label
    this.find(".skip").disabled = done
    this.drawOpinions(face.opinions)
    this.root.classList.toggle("several", this.data.nothing !== null)
    this.find(".confirming").hidden = done || this.data.nothing === null
    this.find(".likely").hidden = !face.likely.length
    const shown = classes.map((one, place) => ({ ...one, probability: face.probabilities[place], likely: face.likely.includes(one.name) }))
    this.classes.draw(done ? [] : shown)
    this.find(".none-key").hidden = Boolean(this.classes.withKey("0"))
    if (this.data.nothing !== null) this.tick(ticked)
    if (!done && !classes.length) this.showForm(true)
  }

  drawOpinions(opinions) {
    const buttons = opinions.map(([person, name]) => {
      const button = element("button", "")
      button.append(element("small", "", person === "me" ? "You said" : `${person} said`), element("b", "", name))
      button.style.setProperty("--colour", this.data.classes.find(one => one.name === name)?.colour ?? "#888")
      this.onClick(button, () => this.answer(name))
      return button
    })
    Object.assign(this.find(".opinions"), { hidden: !buttons.length }).replaceChildren(...buttons)
  }

  // A class's key or button answers or, where a row can have several, ticks it.
  choose(name) {
    if (this.data.nothing === null) return this.answer(name)
    this.ticked[this.ticked.has(name) ? "delete" : "add"](name)
    this.classes.endSearch()
    this.tick(this.ticked)
  }

  tick(names) {
    const known = this.data.classes.map(({ name }) => name), wanted = new Set(names)
    this.ticked = new Set(known.filter(name => wanted.has(name)))
    for (const { name, button } of this.classes.entries) button.setAttribute("aria-pressed", this.ticked.has(name))
    this.find(".confirm span").textContent = this.ticked.size ? `Confirm ${this.ticked.size} class${this.ticked.size > 1 ? "es" : ""}` : "None of these"
    this.find(".confirm").classList.toggle("some", this.ticked.size > 0)
  }

  confirm() {
    if (this.ticked.size) this.answer([...this.ticked].join("; "))
    else if (performance.now() - this.paintedAt > READING_MS) this.answer(this.data.nothing)
  }

  answer(name) {
    if (this.face.row !== null && name !== null) this.send({ kind: "answer", name })
  }

  acceptSuggestion() {
    if (this.face.suggestion !== this.face.label) this.answer(this.face.suggestion)
  }

  // Every press of Undo counts, and is queued. Presses are ignored while the app is not answering.
  undo(count) {
    if (this.toPlay || this.outbox.late) return
    this.toUndo += count
    this.undoOn()
  }

  undoOn() {
    if (!this.toUndo || this.outbox.event) return
    const back = this.toUndo > 0
    if (!(back ? this.data.toUndo : this.data.toRedo)) this.toUndo = 0
    else if (this.send({ kind: back ? "undo" : "redo", depth: this.data.depth })) this.toUndo -= Math.sign(this.toUndo)
  }

  // Returns whether the card used the key.
  key(event, owner, typing) {
    const searching = owner === this.classes.search
    if (event.repeat) return searching ? this.classes.move(event.key) : event.key === "Enter" && this.root.contains(owner)
    if (!this.data) return false
    if (event.key === "Escape") {
      this.toPlay = 0
      this.drawPlay()
      this.showForm(false)
      this.classes.endSearch()
      if (event.target.closest(".al-card, .st-key-toolbar [aria-expanded=false]")) event.target.blur()
      return false
    }
    const onRow = act => () => this.sawRow(event) && act()
    const choose = entry => entry && onRow(() => this.choose(entry.name))
    const key = keyOf(event), several = this.data.nothing !== null
    if (searching && event.key !== "Enter") return this.classes.move(event.key)
    const act = searching ? choose(this.classes.marked) : !typing && (choose(this.classes.withKey(key)) ?? {
      s: onRow(() => this.find(".skip").click()),
      k: onRow(() => this.answer(this.face.label)),
      y: onRow(() => (this.face.likely.length ? this.tick(this.face.likely) : this.acceptSuggestion())),
      0: onRow(() => this.answer(this.data.nothing)),
      Enter: several && !owner && onRow(() => this.confirm()),
      u: () => this.undo(1),
      r: () => this.undo(-1),
      a: () => this.showForm(true),
      "/": () => this.find(".search").focus(),
      "?": () => this.toggleHelp(),
    }[key])
    if (act) act()
    return Boolean(act)
  }

  send(event) {
    const { row, number } = this.face, waits = this.outbox.events.length > 0
    // Only a key on the row painted ahead may wait its turn, and not if an undo should come before it.
    const mayWait = this.face === this.ahead && this.outbox.events.length === 1 && !this.toUndo
    if (waits && !(mayWait && ["answer", "skip"].includes(event.kind))) return false
    if (this.switching || (this.toPlay && event.kind !== "key")) return false
    clearTimeout(this.idleTimer)
    clearTimeout(this.noticeTimer)
    this.pause = performance.now() - this.lastSent < QUICK_PACE_MS ? LONG_PAUSE_MS : SHORT_PAUSE_MS
    this.lastSent = performance.now()
    this.root.dataset.ready = "false"
    this.noticeTimer = setTimeout(() => (this.find(".status").textContent = "Saving…"), SAVING_NOTICE_MS)
    const made = { ...event, version: this.data.version, row, number, disputed: this.face.opinions.length > 0, title: this.titleOf(event) }
    if (!waits) this.paintAhead(made)
    this.outbox.put(made, this.ahead !== null)
    this.classes.endSearch()
    return true
  }

  // After a restart or a reload, a message may be about a row that is no longer on screen.
  titleOf({ kind, name }) {
    const row = this.find(".title").textContent
    return {
      answer: `${row} as “${name}”`,
      skip: `Skipping ${row.toLowerCase()}`,
      undo: "Undo",
      redo: "Redo",
      class: `The new class “${name}”`,
      key: "Labelling from the answer key",
    }[kind]
  }

  sayLate() {
    const titles = this.outbox.events.map(({ title }) => title), [are, they] = titles.length > 1 ? ["are", "They"] : ["is", "It"]
    this.toUndo = 0
    if (this.face === this.ahead) this.draw(this.data)
    this.ahead = null
    this.say(
      `${titles.join(" and ")} ${are} not saved yet: the app is not answering. ` +
        `${they} will be sent again until the app answers. Until then, other keys and buttons do nothing.`,
      this.outbox.event?.kind,
    )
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
      ? `Stop labelling (${this.toPlay} to go)`
      : `Label the next ${this.playCount()} from the answer key`
  }

  showForm(shown, typed = "") {
    this.find("form").hidden = !shown
    this.find("form input").value = typed
    if (shown) this.find("form input").focus()
    else this.find("form input").blur()
  }

  toggleHelp() {
    const keys = this.find(".keys")
    keys.hidden = !keys.hidden
    this.find(".help").setAttribute("aria-expanded", !keys.hidden)
  }

  // The message goes just above the buttons that caused it, which `kind` names.
  say(problem, kind = "answer") {
    if (problem) this.find({ answer: ".verdict", class: "form", key: ".play" }[kind] ?? ".tools").before(this.find(".problem"))
    Object.assign(this.find(".problem"), { hidden: !problem, textContent: problem })
  }

  close() {
    this.stopListening()
    cancelAnimationFrame(this.frame)
    this.outbox.close()
    clearTimeout(this.switchTimer)
    clearTimeout(this.fetchTimer)
    this.stopWatching()
    this.stopFitting()
    clearTimeout(this.idleTimer)
    document.body.classList.remove("al-behind")
    this.toPlay = 0
    this.root.remove()
  }
}

const cards = new WeakMap()

export default function (component) {
  const parent = component.parentElement
  if (!cards.has(parent)) cards.set(parent, new Card(parent, component.data.name))
  cards.get(parent).update(component)
  // A late clean-up must not take the card out of a page that still shows it.
  return () =>
    setTimeout(() => {
      if (parent.isConnected) return
      cards.get(parent)?.close()
      cards.delete(parent)
    })
}
