// Not a module, and in old syntax, so that it runs in the browsers that it turns away.
if (
  !window.CSS ||
  !CSS.supports("selector(& > :has(a))") ||
  !CSS.supports("container-type: size") ||
  !window.HTMLDialogElement ||
  !window.TextDecoderStream
) {
  document.documentElement.classList.add("too-old");
}
