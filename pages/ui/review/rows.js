// Review's list, which is loaded after outbox.js, keys.js and table.js. It holds the ticks, and sends what is to be done with them.
const FOLLOW_MS = 200
// A second press of Enter must not confirm rows that have only just appeared.
const READING_MS = 400

const TEMPLATE = `
<div class="bar browsing">
  <span class="count" role="status"></span><button class="all link"></button>
  <span class="actions">
    <span class="chosen"></span><select aria-label="Class to give"></select><button class="give primary">Label them</button>
    <button class="accept">Accept the model's guesses</button><button class="keep">Keep their labels</button><button class="remove">Remove labels</button>
  </span>
</div>
<div class="bar confirming"><b class="question"></b><button class="confirm primary"></button></div>
<p class="said" role="alert" hidden></p>
<div class="scroll" tabindex="0" aria-label="The rows"><table><thead></thead><tbody></tbody></table><p class="none">No row matches.</p></div>
<div class="bar">
  <span class="keys"><span class="sideways"><kbd>←</kbd> <kbd>→</kbd> </span><kbd>↑</kbd> <kbd>↓</kbd> move, <kbd>Space</kbd> ticks or unticks, <kbd>U</kbd> undoes, <kbd>R</kbd> redoes<span class="confirming">, <kbd>Enter</kbd> confirms</span></span>
  <span class="pages browsing"><span></span><button class="back">Previous</button><button class="on">Next</button></span>
</div>`

class RowList {
  constructor(parent, name) {
    this.root = parent.appendChild(element("div", "al-rows"))
    this.root.innerHTML = TEMPLATE
    const find = (this.find = selector => this.root.querySelector(selector))
    this.outbox = new Outbox(name, () => this.say("This is not saved yet. It will be sent again until the app answers.", true))
    this.stopListening = listenForKeys((event, owner) => !owner && this.key(event))
    find("tbody").onclick = event => this.click(event)
    find("thead").onchange = event => this.tick(this.data.rows, event.target.checked)
    find(".all").onclick = () => this.reset(!this.all)
    this.chosen = []
    find("select").onchange = () => this.choose(find("select").value)
    // After a choice with the mouse, the arrows must move through the rows, and not change the class unseen.
    find("select").onpointerdown = () => (this.pointedAtMenu = true)
    find("select").onblur = () => (this.pointedAtMenu = false)
    find(".give").onclick = () => this.send("give", this.chosen.join("; "))
    find(".keep").onclick = () => this.send("keep")
    find(".accept").onclick = () => this.send("accept")
    find(".remove").onclick = () => this.send("remove")
    find(".confirm").onclick = event => event.detail > 1 || this.confirm()
    find(".back").onclick = () => this.go({ page: this.data.page - 1 })
    find(".on").onclick = () => this.go({ page: this.data.page + 1 })
  }

  update(component) {
    const before = this.data, data = (this.data = component.data)
    const differs = read => !before || JSON.stringify(read(before)) !== JSON.stringify(read(data))
    this.component = component
    const receipt = this.outbox.update(component), newQuery = differs(one => one.query)
    const newRows = differs(one => one.rows.map(({ row }) => row))
    this.root.classList.toggle("grid", data.grid)
    this.root.dataset.way = data.confirming ? "confirming" : "browsing"
    if (differs(one => one.classes)) this.drawMenu()
    if (differs(one => [one.rows, one.order, one.descending, one.classes, one.query])) {
      const heading = [...this.root.querySelectorAll("th button")].indexOf(document.activeElement)
      drawTable(this.find("table"), data, order => this.go({ order, descending: order === data.order && !data.descending, page: 0 }))
      this.root.querySelectorAll("th button")[heading]?.focus()
    }
    if (newRows) Object.assign(this, { cursor: -1, paintedAt: performance.now() }).find(".scroll").scrollTop = 0
    if (receipt) this.say(receipt.error || receipt.done, receipt.error)
    else if (!this.outbox.late && differs(one => [one.version, one.query])) this.say("")
    if (newQuery || receipt?.done || (data.confirming && newRows)) this.reset(Boolean(data.confirming))
    if (data.confirming && (newQuery || receipt)) this.find(".scroll").focus({ preventScroll: true })
    this.drawTicks()
  }

  // With `all`, every row of the list is ticked but those that are marked. Without, only the marked ones are.
  reset(all) {
    Object.assign(this, { all, marked: new Set() }).drawTicks()
  }

  isTicked({ row }) {
    return this.all !== this.marked.has(row)
  }

  tick(rows, ticked) {
    for (const { row } of rows) this.marked[ticked !== this.all ? "add" : "delete"](row)
    this.drawTicks()
  }

  click(event) {
    const line = event.target.closest("tr"), at = line.sectionRowIndex, { rows, confirming } = this.data
    if (event.target.closest(".tick") || (confirming && getSelection().isCollapsed)) {
      const from = event.shiftKey && this.cursor >= 0 ? this.cursor : at
      this.tick(rows.slice(Math.min(from, at), Math.max(from, at) + 1), !this.isTicked(rows[at]))
    }
    this.find(".scroll").focus({ preventScroll: true })
    this.moveTo(at)
  }

  moveTo(at) {
    const { row, note } = this.data.rows[at] ?? {}
    if (row === undefined) return
    this.cursor = at
    dispatchEvent(new CustomEvent("al-row", { detail: { row, note } }))
    this.drawTicks()
    const line = this.find("tbody").children[at], shown = this.data.grid ? line : line.firstChild
    shown.scrollIntoView({ block: "nearest" })
    clearTimeout(this.timer)
    this.timer = setTimeout(() => this.component.setStateValue("focus", { row, at: Date.now() }), FOLLOW_MS)
  }

  key(event) {
    const { cursor, data: { rows, grid } } = this, row = rows[cursor]
    const across = grid ? getComputedStyle(this.find("tbody")).gridTemplateColumns.split(" ").length : 1
    const act = {
      ArrowDown: () => this.moveTo(cursor < 0 ? 0 : cursor + across),
      ArrowUp: () => this.moveTo(cursor - across),
      ...(grid && { ArrowRight: () => this.moveTo(cursor + 1), ArrowLeft: () => this.moveTo(cursor - 1) }),
      " ": () => row && !event.repeat && this.tick([row], !this.isTicked(row)),
      Enter: () => event.repeat || this.confirm(),
    }[event.key]
    act?.()
    return Boolean(act)
  }

  go(change) {
    const { query, order, descending, page } = this.data
    this.component.setStateValue("place", { query, order, descending, page, ...change, at: Date.now() })
  }

  confirm() {
    if (this.data.confirming && performance.now() - this.paintedAt > READING_MS) this.send("give", this.data.confirming)
  }

  send(kind, name = null) {
    const { version, query, doubts, rows, confirming } = this.data, ids = some => some.map(({ row }) => row)
    if (this.outbox.event) return
    const chosen = confirming
      ? { all: false, rows: ids(rows.filter(row => this.isTicked(row))), unticked: ids(rows.filter(row => !this.isTicked(row))) }
      : { all: this.all, rows: [...this.marked], unticked: [] }
    clearTimeout(this.timer)
    this.outbox.put({ kind, name, version, query, doubts, ...chosen })
    this.say("Saving…")
    this.drawTicks()
  }

  // Where a row can have several classes, the menu adds one, or takes it off again.
  choose(name) {
    const { nothing, classes } = this.data, toggled = one => this.chosen.includes(one) !== (one === name)
    this.chosen = nothing === null || name === nothing ? [name].filter(Boolean) : classes.map(one => one.name).filter(toggled)
    if (this.pointedAtMenu) this.find(".scroll").focus({ preventScroll: true })
    this.drawMenu()
    this.drawTicks()
  }

  drawMenu() {
    const { nothing, classes } = this.data, several = nothing !== null
    const names = [...classes.map(({ name }) => name), ...(several ? [nothing] : [])]
    this.chosen = this.chosen.filter(name => names.includes(name))
    const options = names.map(name => new Option(name, name, false, !several && this.chosen.includes(name)))
    this.find("select").replaceChildren(new Option(several ? "Add or drop a class" : "Choose a class", ""), ...options)
    this.find(".chosen").textContent = several ? this.chosen.join("; ") : ""
  }

  drawTicks() {
    const { find, data } = this, { rows, confirming, page, pageRows } = data, total = data.total ?? rows.length
    const count = this.all ? total - this.marked.size : this.marked.size, busy = Boolean(this.outbox.event)
    rows.forEach((row, at) => {
      const line = find("tbody").children[at]
      line.classList.toggle("ticked", (line.querySelector("input").checked = this.isTicked(row)))
      line.classList.toggle("cursor", at === this.cursor)
    })
    find("thead input").checked = rows.length > 0 && rows.every(row => this.isTicked(row))
    find(".none").hidden = rows.length > 0
    this.root.dataset.ready = !busy
    if (confirming) {
      find(".question").textContent = `The model guesses “${confirming}” for ${total > 1 ? `these ${total} rows. Untick any that are` : "this row. Untick it if that is"} wrong.`
      return Object.assign(find(".confirm"), { textContent: count ? `Confirm ${count} row${count > 1 ? "s" : ""}` : "None is right", disabled: busy })
    }
    find(".count").textContent = `${count ? `${number(count)} ticked of ` : ""}${number(total)} row${total === 1 ? "" : "s"}`
    Object.assign(find(".all"), { textContent: this.all ? "Untick all" : `Tick all ${number(total)}`, hidden: !total })
    find(".actions").hidden = !count
    // The model's guess never replaces a person's label.
    find(".accept").hidden = !data.hasModel || data.doubts
    find(".give").disabled = busy || !this.chosen.length
    find(".keep").hidden = !data.doubts
    find(".accept").disabled = find(".keep").disabled = find(".remove").disabled = busy
    find(".pages").hidden = total <= pageRows
    find(".pages span").textContent = `${number(page * pageRows + 1)} to ${number(page * pageRows + rows.length)}`
    find(".back").disabled = !page
    find(".on").disabled = (page + 1) * pageRows >= total
  }

  say(text, problem) {
    Object.assign(this.find(".said"), { hidden: !text, textContent: text }).classList.toggle("problem", Boolean(problem))
  }

  close() {
    this.stopListening()
    clearTimeout(this.timer)
    this.outbox.close()
    this.root.remove()
  }
}

const lists = new WeakMap()

export default function (component) {
  const parent = component.parentElement
  if (!lists.has(parent)) lists.set(parent, new RowList(parent, component.data.name))
  lists.get(parent).update(component)
  return () =>
    setTimeout(() => {
      if (parent.isConnected) return
      lists.get(parent)?.close()
      lists.delete(parent)
    })
}
