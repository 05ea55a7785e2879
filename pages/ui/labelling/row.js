// Paints a row's number, its cells and why it is asked.
// A row with more characters than this is set in smaller type.
const SHORT_ROW = 280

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
  const marked = cells.some(([, pieces]) => pieces.length > 1) ? " The marked words weigh most in its favour." : ""
  card.querySelector(".reason").textContent = done ? farewell : reason + marked
  drawCells(card.querySelector("dl"), cells)
}

// Every row has the same columns, so only the values are written again.
function drawCells(list, cells) {
  if (list.children.length !== cells.length) list.innerHTML = "<div><dt></dt><dd></dd></div>".repeat(cells.length)
  list.classList.toggle("many", cells.length > 12)
  list.classList.toggle("wordy", cells.reduce((sum, [, pieces]) => sum + pieces.join("").length, 0) > SHORT_ROW)
  cells.forEach(([name, pieces, display], place) => {
    const text = pieces.join(""), pair = list.children[place], [term, value] = pair.children, blank = !text.trim()
    pair.classList.toggle("long", display === "prose" || text.length > 40)
    pair.classList.toggle("ignored", display === "muted")
    value.classList.toggle("blank", blank)
    if (term.textContent !== name) term.textContent = name
    value.replaceChildren(...(blank ? ["blank"] : pieces.map((piece, at) => (at % 2 ? element("mark", "", piece) : piece))))
  })
}
