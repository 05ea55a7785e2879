// Holds the card's one unsaved event, and sends it until the server gives a receipt. It outlives a reload of the tab.
const RESEND_MS = 2000

function connected() {
  return document.querySelector("[data-test-connection-state=CONNECTED]") !== null
}

class Outbox {
  constructor(name, onLate) {
    Object.assign(this, { name, onLate })
    this.event = JSON.parse(this.stored(storage => storage.getItem(name)) ?? null)
  }

  // A browser may forbid storage. The event then lasts only as long as the page.
  stored(use) {
    try {
      return use(sessionStorage)
    } catch {
      return null
    }
  }

  put(event) {
    this.event = { ...event, id: `${Date.now()}-${Math.random()}` }
    this.deliver(0)
    this.stored(storage => storage.setItem(this.name, JSON.stringify(this.event)))
  }

  // Returns the receipt, if this is the one that was awaited.
  update(component) {
    const { receipt, session } = component.data, fresh = session !== this.component?.data.session
    this.component = component
    if (this.event && receipt.id === this.event.id) {
      this.close()
      this.event = null
      this.late = false
      this.stored(storage => storage.removeItem(this.name))
      return receipt
    }
    if (this.event && fresh) this.deliver(0)
  }

  deliver(attempt) {
    this.close()
    if (connected()) this.component.setStateValue("outbox", { ...this.event, attempt, session: this.component.data.session })
    this.timer = setTimeout(() => this.deliver(attempt + 1), RESEND_MS)
    if (attempt > 1 || !connected()) {
      this.late = true
      this.onLate(this.event)
    }
  }

  close() {
    clearTimeout(this.timer)
  }
}
