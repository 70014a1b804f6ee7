import { readFileSync } from "node:fs";

/** The style sheet and script that the HTML report carries inline. */
export function pageAssets(): { style: string; script: string } {
  // A browser turns CRLF into LF before it checks an inline asset against its hash.
  const read = (url: URL) => readFileSync(url, "utf8").replaceAll("\r\n", "\n");
  return {
    style:
      read(new URL("../assets/report-page.css", import.meta.url)) +
      read(new URL("../assets/leaderboard.css", import.meta.url)),
    script: read(new URL("../assets/report-page.js", import.meta.url)),
  };
}
