// Paints Review's table. Users' text only ever goes in through textContent.
// The numbers that browse.py sorts by.
const ROW = 0, LABEL = 1, GUESS = 2, CHANCE = 3, NOTE = 4

function element(tag, className, text) {
  return Object.assign(document.createElement(tag), { className, textContent: text ?? "" })
}

function number(count) {
  return count.toLocaleString("en")
}

// The text comes first, then the row's label, guess and note, then the other columns.
function columnsOf({ columns, classes, rows, doubts, hasModel, confirming, nothing, grid }) {
  const colours = new Map(classes.map(({ name, colour }) => [name, colour]))
  const chip = name => {
    if (nothing !== null && name.includes("; ")) {
      const all = new DocumentFragment()
      all.append(...name.split("; ").map(chip))
      return all
    }
    const one = element("span", name && "chip")
    // So that snake_case breaks between its words.
    one.append(...name.split(/(?<=_)/).flatMap(word => [element("wbr", ""), word]).slice(1))
    one.style.borderColor = colours.get(name) ?? ""
    return one
  }
  const percent = chance => (chance === null ? "" : `${Math.min(Math.round(100 * chance), chance < 1 ? 99 : 100)}%`)
  const theirs = columns.map(({ name, display }, at) => ({ title: name, order: name, kind: display, cell: row => row.cells[at] }))
  const wordy = ({ kind }, at) => kind === "prose" || (!grid && kind !== "muted" && rows.some(row => row.cells[at].length > 40))
  const texts = theirs.filter(wordy).map(column => ({ ...column, kind: "prose" })), rest = theirs.filter((one, at) => !wordy(one, at))
  return [
    { title: "Row", order: ROW, kind: "number row", cell: row => number(row.row + 1) },
    ...texts,
    !confirming && { title: "Label", order: LABEL, kind: "class label", cell: row => chip(row.label) },
    !confirming && hasModel && { title: doubts ? "Suggestion" : "Model's guess", order: GUESS, kind: "class guess", cell: row => chip(grid && row.guess === row.label ? "" : row.guess) },
    hasModel && { title: doubts ? "Chance label is right" : "Confidence", order: CHANCE, kind: "number chance", cell: row => percent(row.chance) },
    rows.some(row => row.note) && { title: "Note", order: NOTE, kind: "note", cell: row => row.note },
    ...rest.filter(({ kind }) => kind !== "muted"),
    ...rest.filter(({ kind }) => kind === "muted"),
  ].filter(Boolean)
}

function tickBox(tag, name) {
  const cell = element(tag, "tick"), box = Object.assign(element("input", ""), { type: "checkbox", tabIndex: -1 })
  box.setAttribute("aria-label", name)
  cell.append(box)
  return cell
}

// In a grid, the cells that have no room are in the picture's tooltip.
function pictureCell({ picture, cells }, columns) {
  const cell = element("td", "thumbnail", picture ? "" : "no picture")
  cell.title = columns.map(({ name }, at) => `${name}: ${cells[at]}`).join("\n")
  if (picture) cell.append(Object.assign(new Image(), { src: picture, alt: cell.title, draggable: false }))
  return cell
}

function drawTable(table, data, sortBy) {
  const columns = columnsOf(data), head = element("tr", "")
  head.append(tickBox("th", "Every row on this page"))
  for (const { title, order, kind } of columns) {
    const cell = head.appendChild(element("th", kind, data.confirming && title))
    if (data.confirming) continue
    if (order === data.order) cell.setAttribute("aria-sort", data.descending ? "descending" : "ascending")
    Object.assign(cell.appendChild(element("button", "", title)), { title: "Sort by this", onclick: () => sortBy(order) })
  }
  table.tHead.replaceChildren(head)
  table.tBodies[0].replaceChildren(
    ...data.rows.map(row => {
      const line = element("tr", "")
      line.dataset.row = row.row
      line.append(tickBox("td", `Row ${number(row.row + 1)}`))
      if (data.grid) line.append(pictureCell(row, data.columns))
      for (const { kind, cell } of columns) line.appendChild(element("td", kind)).append(cell(row))
      return line
    }),
  )
}
