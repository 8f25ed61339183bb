// Marks a browser that is too old for the table, so that the page says so instead of breaking.
// This is not a module and uses old syntax, because it has to run in those very browsers.
if (
  !window.CSS ||
  !CSS.supports("selector(& > :has(a))") ||
  !CSS.supports("container-type: size") ||
  !window.HTMLDialogElement ||
  !window.TextDecoderStream
) {
  document.documentElement.classList.add("too-old");
}
