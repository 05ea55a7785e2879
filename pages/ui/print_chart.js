// Saves a chart as SVG or PNG. The browser draws it, with the Plotly that the page's own charts have loaded.
const WIDTH = 720, HEIGHT = 420, PNG_SCALE = 3

export default function ({ parentElement, data }) {
  let root = parentElement.querySelector(".al-print")
  if (!root) {
    root = parentElement.appendChild(Object.assign(document.createElement("div"), { className: "al-print" }))
    root.innerHTML = "<span>Save it for print:</span><button>SVG</button><button>PNG</button>"
  }
  for (const button of root.querySelectorAll("button")) {
    const format = button.textContent.toLowerCase(), scale = format === "png" ? PNG_SCALE : 1
    button.ariaLabel = `Save ${data.name} as ${button.textContent}`
    button.onclick = async () => {
      while (!window.Plotly) await new Promise(wake => setTimeout(wake, 100))
      await window.Plotly.downloadImage(JSON.parse(data.figure), { format, scale, width: WIDTH, height: HEIGHT, filename: data.file })
    }
  }
}
