// Streamlit's text area sends its text only on Ctrl+Enter or when it is left. This sends it at a pause in typing.
export default function ({ data }) {
  let timer;
  const typed = (event) => {
    if (!event.target.matches(data.selector)) return;
    clearTimeout(timer);
    if (event.isComposing) return;
    const keys = { key: "Enter", ctrlKey: true, bubbles: true };
    timer = setTimeout(() => event.target.dispatchEvent(new KeyboardEvent("keydown", keys)), 400);
  };
  const listening = new AbortController();
  for (const kind of ["input", "compositionend"]) document.addEventListener(kind, typed, { signal: listening.signal });
  // The box may have been filled before this script arrived.
  const box = document.querySelector(data.selector);
  if (box && box === document.activeElement) typed({ target: box });
  return () => listening.abort();
}
