// Animates strategies side by side on canvases. It draws what the learner computed, and computes nothing itself.
const STEP_MS = 450, LABELLED = 255, NEIGHBOURS = 8, WISH_COLOUR = [140, 110, 230]

const TEMPLATE = `
<div class="panels"></div>
<div class="controls watching">
  <button class="play">Play</button>
  <button class="back" aria-label="One step back">‹</button>
  <button class="next" aria-label="One step forward">›</button>
  <input class="slider" type="range" min="0" value="0" aria-label="Labels so far">
  <output></output>
</div>
<div class="controls racing"><button class="again">Start again</button><output role="status"></output></div>
<div class="controls">
  <label>Shading shows <select class="shade"></select></label>
  <label class="watching"><input class="reveal" type="checkbox"> Reveal the classes</label>
  <span class="classes"></span>
  <span class="legend">The model guesses a different class on each side of the line. Big points have labels. Their numbers show the order in which they were picked.<span class="watching ring"> The ringed point is next.</span></span>
</div>`

const unpack = text => Uint8Array.from(atob(text), letter => letter.charCodeAt(0))
const channels = colour => [1, 3, 5].map(at => parseInt(colour.slice(at, at + 2), 16))

class Player {
  constructor(parent) {
    this.root = parent.appendChild(Object.assign(document.createElement("div"), { className: "al-player" }))
    this.root.innerHTML = TEMPLATE
    this.find = selector => this.root.querySelector(selector)
    this.find(".play").onclick = () => (this.timer ? this.pause() : this.play())
    this.find(".back").onclick = () => this.jump(this.step - 1)
    this.find(".next").onclick = () => this.jump(this.step + 1)
    this.find(".slider").oninput = event => this.jump(Number(event.target.value))
    this.find(".shade").onchange = this.find(".reveal").onchange = () => this.draw()
    this.find(".again").onclick = () => this.send([])
    this.resizes = new ResizeObserver(() => this.data && this.draw())
    this.resizes.observe(this.root)
  }

  update(component) {
    const fresh = this.data?.example !== component.data.example
    this.component = component
    this.data = component.data
    if (fresh) this.build()
    // Take the server's picks, which Back may have changed, unless newer ones are still being sent.
    const known = this.data.panels[0].rows
    if (this.data.race && (!this.sending || `${known}` === `${this.picks}`)) Object.assign(this, { picks: [...known], sending: false })
    // A lesson about the charts starts at the last step, so that they are fully visible.
    const first = this.data.low ? this.data.steps : 0
    this.show(this.data.race ? this.data.panels[0].rows.length : fresh ? first : this.step)
  }

  send(rows) {
    Object.assign(this, { picks: rows, sending: true })
    this.component.setStateValue("picks", { rows, at: Date.now() })
  }

  build() {
    const { panels, race, steps, points, grid } = this.data
    this.pause()
    this.picks = race ? [...panels[0].rows] : []
    this.cursor = null
    Object.assign(this.root.dataset, { race, low: this.data.low, proposers: panels.some(panel => panel.proposers.some(Boolean)) })
    this.root.style.setProperty("--panels", panels.length)
    this.find(".classes").replaceChildren(
      ...this.data.names.map((name, label) => {
        const entry = Object.assign(document.createElement("span"), { textContent: name })
        entry.style.setProperty("--colour", this.data.colours[label])
        return entry
      }),
    )
    this.find(".slider").max = steps
    const experts = new Set(panels.flatMap(panel => Object.keys(panel.wishes)).filter(Boolean))
    const shades = [["wish", "where the strategy wants to ask"], ["model", "the model's guess"]]
    shades.push(...[...experts].map(name => [`expert ${name}`, `where the expert ${name} would ask`]))
    this.find(".shade").replaceChildren(...shades.map(([value, text]) => new Option(text, value)))
    this.find(".shade").value = race ? "model" : "wish"
    this.find(".panels").replaceChildren(
      ...panels.map(panel => {
        const figure = document.createElement("figure")
        figure.innerHTML = `<figcaption><b></b><span></span><small></small></figcaption><canvas role="img"></canvas>`
        figure.style.setProperty("--colour", panel.colour)
        figure.querySelector("b").textContent = figure.querySelector("canvas").ariaLabel = panel.title
        return figure
      }),
    )
    if (race) this.acceptPicks(this.find("canvas"))
    // Scores exist only at the points, so each cell of the grid blends those nearest to it.
    this.nearby = Array.from({ length: grid * grid }, (_, cell) => {
      const x = (cell % grid) / (grid - 1), y = 1 - Math.floor(cell / grid) / (grid - 1)
      const distances = points.map((point, row) => [row, Math.hypot(point[0] - x, point[1] - y)])
      return distances.sort((a, b) => a[1] - b[1]).slice(0, NEIGHBOURS).map(([row, far]) => [row, Math.exp(-((far / 0.05) ** 2))])
    })
  }

  acceptPicks(canvas) {
    const free = () => [...this.data.points.keys()].filter(row => ![...this.picks, ...this.data.start].includes(row))
    const nearest = (rows, cost) => rows.reduce((best, row) => (cost(row) < cost(best) ? row : best), rows[0])
    const pick = row => {
      if (free().includes(row) && this.picks.length < this.data.steps) this.send([...this.picks, row])
    }
    Object.assign(canvas, { tabIndex: 0, role: "application", ariaLabel: "Your points. Move with the arrow keys, and press Enter to label a point." })
    canvas.onclick = event => {
      const far = row => {
        const [x, y] = this.place(canvas, row)
        return Math.hypot(x - event.offsetX, y - event.offsetY)
      }
      if (event.detail < 2) pick(nearest(free(), far))
    }
    canvas.onkeydown = event => {
      const way = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[event.key]
      if (event.key === "Enter") pick(this.cursor)
      if (!way) return
      event.preventDefault()
      const [x, y] = this.data.points[this.cursor ?? this.data.start[0]]
      const target = [x + 0.05 * way[0], y + 0.05 * way[1]], at = row => this.data.points[row]
      const ahead = free().filter(row => (at(row)[0] - x) * way[0] + (at(row)[1] - y) * way[1] > 0)
      this.cursor = nearest(ahead, row => Math.hypot(at(row)[0] - target[0], at(row)[1] - target[1])) ?? this.cursor
      this.draw()
    }
  }

  play() {
    if (this.step === this.data.steps) this.show(0)
    this.timer = setInterval(() => (this.step < this.data.steps ? this.show(this.step + 1) : this.pause()), STEP_MS)
    this.find(".play").textContent = "Pause"
  }

  pause() {
    this.timer = clearInterval(this.timer)
    this.find(".play").textContent = "Play"
  }

  jump(step) {
    this.pause()
    this.show(step)
  }

  show(step) {
    const { steps, panels, race } = this.data
    this.root.dataset.step = this.find(".slider").value = this.step = Math.max(0, Math.min(steps, step))
    this.find(".watching output").textContent = `${this.step} of ${steps} labels`
    this.find(".ring").hidden = panels.every(panel => panel.rows[this.step] == null)
    if (race) {
      const [yours, ...theirs] = panels.map(panel => panel.accuracy[this.step])
      const lead = yours - Math.max(...theirs)
      const rival = panels[1 + theirs.indexOf(Math.max(...theirs))].title
      const standing = lead > 0 ? "You are ahead!" : lead < 0 ? `${rival} is ahead.` : `You are level with ${rival}.`
      this.find(".racing output").textContent = this.step ? `${this.step} of ${steps} labels. ${standing}` : "Click a grey point in your panel."
    }
    // The charts beside the animation are faded from this step on (style.css).
    const page = document.documentElement.style
    page.setProperty("--al-step", (this.step + 1) / (steps + 1))
    page.setProperty("--al-veil", getComputedStyle(this.root).getPropertyValue("--st-background-color"))
    this.draw()
  }

  place(canvas, row) {
    const [x, y] = this.data.points[row]
    return [x * canvas.clientWidth, (1 - y) * canvas.clientHeight]
  }

  draw() {
    this.root.querySelectorAll("figure").forEach((figure, place) => {
      const panel = this.data.panels[place], canvas = figure.querySelector("canvas")
      const proposer = panel.proposers[this.step] ?? ""
      figure.querySelector("span").textContent = `${(100 * panel.accuracy[this.step]).toFixed(1)}% right`
      figure.querySelector("small").textContent = proposer && `Next point from: ${proposer}`
      canvas.width = canvas.clientWidth * devicePixelRatio
      canvas.height = canvas.clientHeight * devicePixelRatio
      const pen = canvas.getContext("2d")
      pen.scale(devicePixelRatio, devicePixelRatio)
      pen.strokeStyle = getComputedStyle(this.root).color
      const regions = unpack(panel.regions[this.step]), leads = unpack(panel.leads[this.step])
      this.drawShade(pen, panel, proposer, regions, leads)
      this.drawBoundary(pen, regions, leads)
      this.drawPoints(pen, panel, this.data.race ? (place ? null : this.cursor) : panel.rows[this.step])
    })
  }

  drawShade(pen, panel, proposer, regions, leads) {
    const { grid, colours } = this.data, shade = this.find(".shade").value
    const expert = shade.startsWith("expert ") && Object.keys(panel.wishes).some(Boolean) ? shade.slice(7) : proposer
    const packed = panel.wishes[expert]?.[this.step], wish = packed && unpack(packed)
    const image = new ImageData(grid, grid)
    for (let cell = 0; cell < grid * grid; cell++) {
      if (shade === "model") image.data.set([...channels(colours[regions[cell]]), 25 + 0.35 * leads[cell]], 4 * cell)
      else if (wish) {
        let sum = 0, total = 0.15
        for (const [row, weight] of this.nearby[cell]) {
          if (wish[row] === LABELLED) continue
          sum += weight * (wish[row] / 254) ** 4
          total += weight
        }
        image.data.set([...WISH_COLOUR, (235 * sum) / total], 4 * cell)
      }
    }
    const tile = new OffscreenCanvas(grid, grid)
    tile.getContext("2d").putImageData(image, 0, 0)
    pen.drawImage(tile, 0.5, 0.5, grid - 1, grid - 1, 0, 0, pen.canvas.clientWidth, pen.canvas.clientHeight)
  }

  // Marching squares: the boundary crosses each edge whose ends differ, nearer to the less certain end.
  drawBoundary(pen, regions, leads) {
    const { grid } = this.data, across = pen.canvas.clientWidth / (grid - 1), down = pen.canvas.clientHeight / (grid - 1)
    pen.beginPath()
    for (let cell = 0; cell < grid * (grid - 1); cell++) {
      if (cell % grid === grid - 1) continue
      const corners = [cell, cell + 1, cell + grid + 1, cell + grid]
      const crossings = corners.flatMap((from, side) => {
        const to = corners[(side + 1) % 4], share = leads[from] / (leads[from] + leads[to])
        const mix = measure => measure(from) + share * (measure(to) - measure(from))
        return regions[from] === regions[to] ? [] : [[across * mix(at => at % grid), down * mix(at => Math.floor(at / grid))]]
      })
      crossings.forEach((point, count) => (count % 2 ? pen.lineTo(...point) : pen.moveTo(...point)))
    }
    Object.assign(pen, { lineWidth: 2, lineCap: "round" }).stroke()
  }

  drawPoints(pen, panel, ringed) {
    const { points, classes, colours, start, race } = this.data, reveal = !race && this.find(".reveal").checked
    const disc = (row, radius) => {
      pen.beginPath()
      pen.arc(...this.place(pen.canvas, row), radius, 0, 2 * Math.PI)
    }
    for (const row of points.keys()) {
      disc(row, 2.8)
      pen.fillStyle = reveal ? colours[classes[row]] : "#8b939c"
      pen.fill()
    }
    Object.assign(pen, { font: "bold 10px sans-serif", textAlign: "center", textBaseline: "middle", lineWidth: 1 })
    ;[...start, ...panel.rows.slice(0, this.step)].forEach((row, order) => {
      disc(row, 8)
      pen.fillStyle = colours[classes[row]]
      pen.fill()
      pen.stroke()
      pen.fillStyle = "#000"
      if (order >= start.length) pen.fillText(order - start.length + 1, ...this.place(pen.canvas, row))
    })
    if (ringed != null) {
      disc(ringed, 10)
      pen.lineWidth = 2.5
      pen.stroke()
    }
  }
}

const players = new WeakMap()

export default function (component) {
  const parent = component.parentElement
  if (!players.has(parent)) players.set(parent, new Player(parent))
  const player = players.get(parent)
  player.update(component)
  return () => {
    player.pause()
    player.resizes.disconnect()
    player.root.remove()
    players.delete(parent)
  }
}
