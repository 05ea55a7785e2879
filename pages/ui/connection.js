// Shows a notice while the app is stopped. Once it is back, reruns the page, since a new server has none of its widgets.
const WAIT_MS = 400
const BACK = "Active Labeller is running again. Loading the page…"
const STOPPED = "Active Labeller is not running. Start it again and leave this tab open: the page will reload by itself."

function watch(component) {
  const app = document.querySelector("[data-test-connection-state]")
  const notice = Object.assign(document.createElement("p"), { className: "al-offline", role: "status", hidden: true })
  component.parentElement.append(notice)
  // Streamlit's own dialog would cover the card, take its keys and name the wrong command.
  const dialogs = new MutationObserver(() => {
    for (const dialog of document.querySelectorAll("[role=dialog]")) {
      if (dialog.textContent.includes("Connection error")) dialog.querySelector("[aria-label=Close]")?.click()
    }
  })
  let timer
  const running = () => app.dataset.testScriptState === "running"
  const hideOnceLoaded = () => (timer = setTimeout(() => (running() ? hideOnceLoaded() : (notice.hidden = true)), WAIT_MS))
  const connection = new MutationObserver(() => {
    const back = app.dataset.testConnectionState === "CONNECTED"
    clearTimeout(timer)
    Object.assign(notice, { hidden: false, textContent: back ? BACK : STOPPED })
    notice.classList.toggle("back", back)
    if (!back) return dialogs.observe(document.body, { childList: true, subtree: true })
    dialogs.disconnect()
    timer = setTimeout(() => {
      // Streamlit starts a run itself in some cases, and two at once would be slower.
      if (!running()) component.setTriggerValue("back", Date.now())
      hideOnceLoaded()
    }, WAIT_MS)
  })
  connection.observe(app, { attributeFilter: ["data-test-connection-state"] })
  return () => {
    clearTimeout(timer)
    dialogs.disconnect()
    connection.disconnect()
    notice.remove()
    watching.delete(component.parentElement)
  }
}

const watching = new WeakMap()

export default function (component) {
  if (!watching.has(component.parentElement)) watching.set(component.parentElement, watch(component))
  return watching.get(component.parentElement)
}
