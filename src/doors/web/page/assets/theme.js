// Runs before the first paint, so that a chosen theme does not follow a flash of the other one.
try {
  document.documentElement.dataset.theme = localStorage.getItem("mam.theme") ?? "auto";
} catch {
  // Without storage, the page follows the system.
}
