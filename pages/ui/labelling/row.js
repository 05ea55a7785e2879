// Paints a row's number, its cells and why it is asked.
// A row with more characters than this is set in smaller type.
const SHORT_ROW = 280
// The pictures of the row on screen and of those that may follow it, by address, the latest last.
const pictures = new Map(), KEPT_PICTURES = 12

function pictureAt(address) {
  const image = pictures.get(address) ?? Object.assign(new Image(), { src: address, decoding: "sync" })
  pictures.delete(address)
  pictures.set(address, image)
  if (pictures.size > KEPT_PICTURES) pictures.delete(pictures.keys().next().value)
  return image
}

// So that a row which was sent ahead is painted with its picture, in one frame.
function decodeAhead({ cells }) {
  for (const [, , , address] of cells) if (address && !pictures.has(address)) pictureAt(address).decode().catch(() => {})
}

function rowTitle(row) {
  return `Row ${(row + 1).toLocaleString("en")}`
}

function drawRow(card, { row, cells, check, reason }, [ending, farewell]) {
  const done = row === null
  if (done) delete card.dataset.row
  else card.dataset.row = row
  card.dataset.testid = done ? "all-done" : "row-card"
  card.classList.toggle("is-check", check)
  card.querySelector(".title").textContent = done ? ending : rowTitle(row)
  const marked = cells.some(([, pieces]) => pieces.length > 1) ? " The highlighted words suggest a match." : ""
  card.querySelector(".reason").textContent = done ? farewell : reason + marked
  card.querySelector("dl").dataset.empty = done ? "" : "This table has only lists of numbers (vectors), so there is nothing to show for this row."
  drawCells(card.querySelector("dl"), cells)
}

// Every row has the same columns, so only the values are written again.
function drawCells(list, cells) {
  if (list.children.length !== cells.length) list.innerHTML = "<div><dt></dt><dd></dd></div>".repeat(cells.length)
  list.classList.toggle("many", cells.length > 12)
  list.classList.toggle("wordy", cells.reduce((sum, [, pieces]) => sum + pieces.join("").length, 0) > SHORT_ROW)
  list.classList.toggle("pictured", cells.some(([, , display]) => display === "picture"))
  cells.forEach(([name, pieces, display, address], place) => {
    const text = pieces.join(""), pair = list.children[place], [term, value] = pair.children, blank = !text.trim()
    pair.classList.toggle("picture", display === "picture")
    pair.classList.toggle("long", display === "prose" || text.length > 40)
    pair.classList.toggle("ignored", display === "muted")
    value.classList.toggle("blank", blank)
    if (term.textContent !== name) term.textContent = name
    if (display === "picture") drawPicture(value, text, address)
    else value.replaceChildren(...(blank ? ["blank"] : pieces.map((piece, at) => (at % 2 ? element("mark", "", piece) : piece))))
  })
}

function drawPicture(value, name, address) {
  const missing = element("span", "missing", name ? "This picture could not be read." : "This row has no picture.")
  let image = address && pictureAt(address)
  // Two columns may hold the same picture.
  if (image?.isConnected && !value.contains(image)) image = image.cloneNode()
  value.replaceChildren(image ? Object.assign(image, { alt: name }) : missing, element("small", "", name))
}
