// A student's two small charts: their learning curve, and the map on which they pick rows by hand.
const MAP_WIDTH = 100, MAP_HEIGHT = 70

function shape(tag, attributes, text) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag)
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value)
  made.textContent = text ?? ""
  return made
}

function drawCurve(svg, curve, budget) {
  const low = Math.min(0.9, Math.floor(10 * Math.min(...curve.map(([, value]) => value))) / 10)
  const x = labels => (300 * labels) / budget, y = value => (100 * (1 - value)) / (1 - low)
  const levels = [low, 1].flatMap(value => [
    shape("path", { d: `M0 ${y(value)}H300`, stroke: "#8886" }),
    shape("text", { x: -5, y: y(value) + 3, "text-anchor": "end" }, `${Math.round(100 * value)}%`),
  ])
  const [labels, value] = curve.at(-1), points = curve.map(([labels, value]) => `${x(labels)},${y(value)}`).join(" ")
  svg.replaceChildren(
    ...levels,
    shape("text", { x: 0, y: 115 }, "0"),
    shape("text", { x: 300, y: 115, "text-anchor": "end" }, `${budget} labels`),
    shape("polyline", { points, fill: "none", stroke: "#2f8fd0", "stroke-width": 2 }),
    shape("circle", { cx: x(labels), cy: y(value), r: 3, fill: "#2f8fd0" }),
  )
}

function placed(map) {
  return map.map(([row, x, y, colour, labelled]) => ({ row, x: MAP_WIDTH * x, y: MAP_HEIGHT * (1 - y), colour, labelled }))
}

function drawMap(svg, points, current) {
  const dots = points.toSorted((a, b) => a.labelled - b.labelled).map(({ x, y, colour, labelled }) =>
    labelled
      ? shape("rect", { x: x - 1.3, y: y - 1.3, width: 2.6, height: 2.6, fill: colour, stroke: "currentColor", "stroke-width": 0.4 })
      : shape("circle", { cx: x, cy: y, r: 0.9, fill: colour, opacity: 0.7 }),
  )
  const ring = ({ x, y }) => shape("circle", { cx: x, cy: y, r: 2.4, fill: "none", stroke: "currentColor", "stroke-width": 0.6 })
  svg.replaceChildren(...dots, ...points.filter(({ row }) => row === current).map(ring))
}

// The unlabelled row nearest to a place. With a direction, only among those that lie that way.
function nearest(points, { x, y }, [right, down] = [0, 0]) {
  const thatWay = one => (!right && !down) || (one.x - x) * right + (one.y - y) * down > Math.abs((one.x - x) * down + (one.y - y) * right)
  const distance = one => Math.hypot(one.x - x, one.y - y)
  return points.filter(one => !one.labelled && thatWay(one)).sort((a, b) => distance(a) - distance(b))[0]?.row
}
