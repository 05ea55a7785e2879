// A guest's page. It is loaded after the card's scripts and charts.js, and posts every message to its own address.
const WAITING_MS = 5000, PATIENCE_MS = 20000
const ABOUT = {
  team: "You have been invited to help label a table. You will see one row at a time, and choose the class (the category) that it belongs to. Your name is saved with each answer.",
  class: "You will label a few rows, one at a time, and a model of your own will learn from them. The lecturer's screen shows how well it learns, and may show your name.",
}
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }
const byId = id => document.getElementById(id)
let card, points = [], lastSent = 0, timer

// The card for a student whose rows the answer key labels. Its only action is to reveal the row's class.
class KeyedCard extends Card {
  constructor(parent, name) {
    super(parent, name)
    const reveal = element("button", "reveal", "Reveal this row's class")
    this.onClick(reveal, () => this.send({ kind: "key" }))
    this.find(".tools").before(reveal)
    this.find(".classes").inert = true
  }

  send(event) {
    return event.kind === "key" && this.face.row !== null && super.send(event)
  }

  key(event, owner) {
    if (event.key !== "Enter" || event.repeat || owner?.matches("button")) return false
    if (this.sawRow(event)) this.send({ kind: "key" })
    return true
  }

  draw(face) {
    super.draw(face)
    this.find(".reveal").hidden = face.row === null
    this.find(".search").hidden = true
  }
}

// Resolves to the server's refusal, if there is one. A message that gets no reply is left to its sender to repeat.
async function post(message) {
  const sent = ++lastSent
  const request = { method: "POST", body: JSON.stringify(message), signal: AbortSignal.timeout(PATIENCE_MS) }
  let response, reply
  try {
    response = await fetch(location.pathname, request)
    reply = await (response.ok ? response.json() : response.text())
  } catch {
    return "The app is not answering. Check that you are on the same network as whoever invited you."
  }
  if (response.status === 403) return void end(reply)
  if (!response.ok) return reply
  // Ignore a reply to an older message, which would bring an old row back, unless it confirms the awaited answer.
  const awaited = card?.outbox.event && reply.card?.receipt.id === card.outbox.event.id
  if (awaited || (sent === lastSent && message.do !== "event")) show(reply)
}

async function refresh() {
  const problem = card?.outbox.event ? undefined : await post({ do: "show", look: card?.data?.row })
  if (!problem) return
  if (!card) byId("notice").textContent = `${problem} This page will try again.`
  later()
}

function later() {
  clearTimeout(timer)
  timer = setTimeout(refresh, WAITING_MS)
}

function end(reason) {
  const unsaved = card?.outbox.event?.title
  clearTimeout(timer)
  card?.outbox.keep([])
  card?.close()
  byId("desk").hidden = byId("welcome").hidden = true
  Object.assign(byId("notice"), { hidden: false, textContent: unsaved ? `${unsaved} was not saved. ${reason}` : reason })
}

function show(page) {
  document.title = document.querySelector("h1").textContent = page.title
  byId("who").textContent = page.name ?? ""
  byId("notice").hidden = true
  byId("welcome").hidden = Boolean(page.card)
  byId("desk").hidden = !page.card
  if (page.card) showDesk(page)
  else showWelcome(page)
}

function showWelcome({ kind, open, strategies = [] }) {
  byId("about").textContent = open ? ABOUT[kind] : "Nobody new can join just now. Ask whoever invited you."
  const list = byId("strategies")
  list.hidden = !strategies.length
  list.replaceChildren(list.firstElementChild, ...strategies.map(([value, title, summary]) => {
    const label = element("label", ""), input = element("input", "")
    label.append(Object.assign(input, { type: "radio", name: "strategy", value, required: true }), element("b", "", title), element("small", "", summary))
    return label
  }))
  byId("name").focus()
}

function showDesk({ card: data, events, progress, curve, budget, map, revealed }) {
  const keyed = events.includes("key")
  document.body.classList.toggle("keyed", keyed)
  if (!card) {
    byId("name").blur()
    scrollTo(0, 0)
    card = new (keyed ? KeyedCard : Card)(byId("card"), data.name)
    // Only the owner adds classes.
    card.showForm = card.toggleHelp = () => {}
  }
  const setStateValue = (_, { id, kind, name, row, version }) => post({ do: "event", id, kind, name, row, version })
  card.update({ data, setStateValue, setTriggerValue() {} })
  byId("progress").textContent = progress
  Object.assign(byId("revealed"), { hidden: !keyed, textContent: revealed ?? "The percentages are your model's guess." })
  byId("curve").hidden = !curve?.length
  byId("map").hidden = !map
  if (curve?.length) drawCurve(byId("curve").firstElementChild, curve, budget)
  if (map) drawMap(byId("map").firstElementChild, (points = placed(map)), data.row)
  fitCard()
  // A row that someone else holds may become free.
  if (data.row === null && !curve) later()
}

// The text above the card wraps differently on each phone, and the buttons must stay on the screen.
function fitCard() {
  if (card) byId("work").style.setProperty("--above", `${card.root.getBoundingClientRect().top + scrollY}px`)
}

function lookAt(row) {
  if (row !== undefined && !card.outbox.event) post({ do: "show", look: row })
}

byId("welcome").onsubmit = async event => {
  event.preventDefault()
  const problem = await post({ do: "join", name: byId("name").value, strategy: new FormData(event.target).get("strategy") })
  Object.assign(byId("refused"), { hidden: !problem, textContent: problem ?? "" })
}
Object.assign(byId("map").firstElementChild, {
  onclick(event) {
    lookAt(nearest(points, new DOMPoint(event.clientX, event.clientY).matrixTransform(this.getScreenCTM().inverse())))
  },
  onkeydown(event) {
    const from = points.find(({ row }) => row === card.data.row)
    if (!ARROWS[event.key] || !from) return
    event.preventDefault()
    lookAt(nearest(points, from, ARROWS[event.key]))
  },
})
addEventListener("resize", fitCard)
// After a long time away, the row on screen may have gone to someone else.
document.addEventListener("visibilitychange", () => document.hidden || !card?.root.isConnected || refresh())
refresh()
