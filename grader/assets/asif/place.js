// Where the book is, and what answers its requests. The tag that loads the script says.

const { root = "/", engine } = document.getElementById("asif-script")?.dataset ?? {};

export const ROOT = new URL(root, location.href);
/** The name of the engine's file, if this is a site that grades by itself. Otherwise a server does. */
export const ENGINE = engine ?? null;
/** Whether a class's server answers. It puts a bar on each page. */
export const IS_CLASS = document.querySelector(".asif-class") !== null;
/** Goes before the name of whatever the browser keeps, since one host may have several courses. */
export const SCOPE = ROOT.pathname === "/" ? "" : ROOT.pathname;
