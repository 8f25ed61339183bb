// A proxy may serve the table as /skyjo, but its relative links hold only from /skyjo/.
// The page loads this file as "?add-slash", since a bare query is the one link that holds from both.
const { origin, pathname, search, hash } = location;
if (!pathname.endsWith("/")) location.replace(`${origin}${pathname}/${search}${hash}`);

export {};
