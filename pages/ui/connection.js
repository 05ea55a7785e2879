// Says when the app has stopped, and runs the page again once it is back: a new server knows none of its buttons.
const OWN_RERUN_MS = 400
const NOTICE = "Active Labeller is not running. Start it again and leave this tab open: it will carry on."

function watch(component) {
  const app = document.querySelector("[data-test-connection-state]")
  const notice = Object.assign(document.createElement("p"), { className: "al-offline", role: "status", hidden: true })
  component.parentElement.append(notice)
  notice.textContent = NOTICE
  // Streamlit's own dialog would cover the card, take its keys and name the wrong command.
  const dialogs = new MutationObserver(() => {
    for (const dialog of document.querySelectorAll("[role=dialog]")) {
      if (dialog.textContent.includes("Connection error")) dialog.querySelector("[aria-label=Close]")?.click()
    }
  })
  let timer
  const connection = new MutationObserver(() => {
    clearTimeout(timer)
    notice.hidden = app.dataset.testConnectionState === "CONNECTED"
    if (!notice.hidden) return dialogs.observe(document.body, { childList: true, subtree: true })
    dialogs.disconnect()
    // Streamlit starts a run itself only if one was cut short.
    const rerun = () => app.dataset.testScriptState === "running" || component.setTriggerValue("back", Date.now())
    timer = setTimeout(rerun, OWN_RERUN_MS)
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
