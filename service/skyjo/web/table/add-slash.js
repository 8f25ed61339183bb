// Adds the slash to an address such as /skyjo, where a proxy may serve the table, because the page's relative links
// hold only from /skyjo/.
// The page loads this file as "?add-slash", since a bare query is the one link that holds from both addresses.

const { origin, pathname, search, hash } = location;
if (!pathname.endsWith("/")) location.replace(`${origin}${pathname}/${search}${hash}`);

export {};
