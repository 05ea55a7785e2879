// The card's class buttons and their search box.
const KEYS = [..."123456789"]
// With more classes or longer names than this, the buttons are smaller, to leave the room to the row.
const ROOMY_CLASSES = 4, SHORT_NAME = 22

const GUESSED = "This class is part of the model's guess, which can include a class whose chance is under 50%."
const CHANCE = "The chance that the model gives this class"
const AFTER_PAINT_MS = 50, SPARE_PIXELS = 60

function element(tag, className, text) {
  return Object.assign(document.createElement(tag), { className, textContent: text ?? "" })
}

// A class that is named by a digit has that key. The other keys follow the list as it stands on screen.
function keysOf(names, all = names) {
  const free = KEYS.filter(key => !all.includes(key))
  return names.map(name => (/^\d$/.test(name) ? name : (free.shift() ?? "")))
}

class ClassList {
  // `bind(button, name)` makes a button answer.
  constructor(list, search, bind) {
    Object.assign(this, { list, search, bind, entries: [], shown: [], keys: [] })
    search.oninput = () => this.filter()
  }

  draw(classes) {
    const { list } = this, many = keysOf(classes.map(({ name }) => name)).includes("")
    // Where the order changes from row to row, a kept focus would rest on some other class.
    const focused = many ? -1 : [...list.children].indexOf(document.activeElement)
    const longest = Math.max(0, ...classes.map(({ name }) => name.length))
    this.search.hidden = !many
    this.search.placeholder = `Search the ${classes.length} classes (shortcut: /)`
    list.classList.toggle("many", many)
    list.style.setProperty("--letters", longest)
    list.classList.toggle("described", classes.some(({ description }) => description))
    list.classList.toggle("compact", classes.length > ROOMY_CLASSES || (longest > SHORT_NAME && classes.length > 2))
    const ordered = many ? classes.toSorted((a, b) => (b.probability ?? 0) - (a.probability ?? 0)) : classes
    this.entries = ordered.map(({ name, colour, probability, description, likely }) => {
      const button = element("button", "")
      button.style.cssText = `--colour: ${colour}; --probability: ${100 * (probability ?? 0)}%`
      const title = element("span", "name")
      // So that snake_case breaks between its words.
      title.append(...name.split(/(?<=_)/).flatMap(word => [element("wbr", ""), word]).slice(1))
      const label = element("span", "label")
      label.append(title)
      if (description) label.append(element("span", "description", (button.title = description)))
      button.append(element("kbd", ""), label)
      if (likely) button.append(Object.assign(element("em", "", "guess"), { title: GUESSED }))
      if (probability !== null) button.append(Object.assign(element("small", "", `${Math.round(100 * probability)}%`), { title: CHANCE }))
      this.bind(button, name)
      return { name, description, probability, button }
    })
    list.replaceChildren(...this.entries.map(entry => entry.button))
    list.children[focused]?.focus()
    this.filter()
    if (many) this.layOutTheRestLater()
  }

  // Most of a long list is scrolled out of sight, so the frame that paints the next row leaves that part out.
  layOutTheRestLater() {
    const buttons = [...this.list.children], below = this.search.value ? [] : buttons.slice(this.inSight ?? Infinity)
    for (const button of below) button.classList.add("below")
    clearTimeout(this.timer)
    this.timer = setTimeout(() => {
      for (const button of below) button.classList.remove("below")
      const bottom = this.list.getBoundingClientRect().bottom + SPARE_PIXELS
      this.inSight = Math.max(KEYS.length, buttons.filter(button => button.getBoundingClientRect().top < bottom).length)
    }, AFTER_PAINT_MS)
  }

  filter() {
    const { list } = this, query = this.search.value.trim().toLowerCase(), words = query.split(/\s+/)
    // The list keeps its height while it is searched, or the box would move as one types.
    list.style.height = query ? list.style.height || `${list.offsetHeight}px` : ""
    list.classList.toggle("searched", query !== "")
    const matches = text => words.every(word => text.toLowerCase().includes(word))
    const named = [], described = []
    for (const entry of this.entries) {
      const { name, description, button } = entry, byName = matches(name)
      button.hidden = !byName && !matches(`${name} ${description}`)
      // A match in the name comes before one in the description.
      button.classList.toggle("later", !byName)
      if (!button.hidden) (byName ? named : described).push(entry)
    }
    this.shown = [...named, ...described]
    this.keys = keysOf(...[this.shown, this.entries].map(some => some.map(({ name }) => name)))
    this.shown.forEach(({ button }, place) => (button.firstChild.textContent = this.keys[place]))
    list.classList.toggle("empty", query !== "" && !this.shown.length)
    const exact = this.shown.find(({ name }) => name.toLowerCase() === query)
    // With no search and no guess, the first class is no better than any other.
    this.mark(exact ?? (query || this.shown[0]?.probability ? this.shown[0] : undefined))
    if (query) this.marked?.button.scrollIntoView({ block: "nearest" })
  }

  withKey(key) {
    return this.shown[this.keys.indexOf(key)]
  }

  // The entry that Enter in the search box takes.
  mark(entry) {
    this.marked?.button.classList.remove("marked")
    this.marked = entry
    entry?.button.classList.add("marked")
  }

  // Returns whether the key moved the mark. While the box holds text, Left and Right move the caret instead.
  move(key) {
    const columns = getComputedStyle(this.list).gridTemplateColumns.split(" ").length
    const step = { ArrowDown: columns, ArrowUp: -columns, ...(!this.search.value && { ArrowRight: 1, ArrowLeft: -1 }) }[key]
    if (!step) return false
    this.mark(this.shown[this.marked ? this.shown.indexOf(this.marked) + step : 0] ?? this.marked)
    this.marked?.button.scrollIntoView({ block: "nearest" })
    return true
  }

  endSearch() {
    this.search.blur()
    if (!this.search.value) return
    this.search.value = ""
    this.filter()
  }
}
