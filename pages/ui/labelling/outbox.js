// Holds the card's unsaved events, and sends the first until the server gives a receipt. It outlives a reload of the tab.
const RESEND_MS = 2000
// Sending sets Streamlit to work in the browser, so it waits for the frame that paints the row ahead.
const FRAME_MS = 20

function connected() {
  return document.querySelector("[data-test-connection-state=CONNECTED]") !== null
}

class Outbox {
  constructor(name, onLate) {
    Object.assign(this, { name, onLate })
    this.events = [JSON.parse(this.stored(storage => storage.getItem(name)) ?? "[]")].flat()
  }

  get event() {
    return this.events[0]
  }

  keep(events) {
    this.events = events
    this.stored(storage => storage.setItem(this.name, JSON.stringify(events)))
  }

  // A browser may forbid storage. The events then last only as long as the page.
  stored(use) {
    try {
      return use(sessionStorage)
    } catch {
      return null
    }
  }

  put(event, painting) {
    this.keep([...this.events, { ...event, id: `${Date.now()}-${Math.random()}` }])
    if (this.events.length > 1) return
    if (painting) this.timer = setTimeout(() => this.deliver(0), FRAME_MS)
    else this.deliver(0)
  }

  // Returns the receipt, if this is the one that was awaited. If the event was refused, so are those queued behind it.
  update(component) {
    const { receipt, session, version } = component.data, fresh = session !== this.component?.data.session
    this.component = component
    if (this.event && receipt.id === this.event.id) {
      const refused = receipt.error ? this.events : []
      this.close()
      this.late = false
      this.keep(receipt.error ? [] : this.events.slice(1).map(event => ({ ...event, version, waited: true })))
      if (this.event) this.deliver(0)
      return { ...receipt, refused }
    }
    if (this.event && fresh) this.deliver(0)
  }

  deliver(attempt) {
    this.close()
    if (connected()) this.component.setStateValue("outbox", { ...this.event, attempt, session: this.component.data.session })
    this.timer = setTimeout(() => this.deliver(attempt + 1), RESEND_MS)
    if (attempt > 1 || !connected()) {
      this.late = true
      this.onLate()
    }
  }

  close() {
    clearTimeout(this.timer)
  }
}
