"""The page's theme, style sheet and one script."""

import json

from gh_console.web.server import LocalServer

_STYLE = """
canvas[data-engine] { background: linear-gradient(#8d99ad, #59647a) !important; }
img[src^="blob:"] { max-height: 240px; margin: 0 auto; border-radius: 6px; }
.gh { font-size: 13px; line-height: 1.45; padding: 2px 10px 8px; overflow-wrap: anywhere; }
.gh-row { display: flex; align-items: center; justify-content: space-between; gap: 10px; min-height: 23px; }
.gh-row > :first-child { flex: none; }
.gh-dim { color: #98a2b3; }
.gh-good { color: #4ade80; } .gh-warn { color: #fbbf24; } .gh-bad { color: #f87171; }
.gh-value { font-weight: 600; font-variant-numeric: tabular-nums; text-align: right; }
.gh-meter { flex: 1; height: 6px; border-radius: 3px; background: #3a4150; overflow: hidden; }
.gh-meter > div { height: 100%; background: currentColor; }
.gh-row:has(.gh-meter) > span { width: 72px; }
.gh-heading { font-size: 11px; font-weight: 600; letter-spacing: .06em; text-transform: uppercase; color: #98a2b3;
  margin: 6px 0 2px; }
.gh kbd { font: 600 11px/18px Inter, sans-serif; display: inline-block; min-width: 20px; padding: 0 5px;
  margin-left: 3px; text-align: center; border-radius: 4px; background: #3a4150; color: #fff; }
.gh-banner, #gh-problems { position: fixed; left: 50%; transform: translateX(-50%); z-index: 5; pointer-events: none;
  width: max-content; max-width: max(calc(100vw - 620px), 200px); padding: 10px 18px; border-radius: 10px;
  background: #11151cec; }
.gh-banner { top: 14px; border-left: 4px solid currentColor; }
#gh-problems { bottom: 8px; padding: 5px 14px; font-size: 12px; max-height: 20vh; overflow: hidden; }
.gh-banner.gh-plain { color: #60a5fa; }
.gh-banner b { display: block; font-size: 16px; font-weight: 600; color: #fff; }
.gh-banner span { display: block; color: #c3cad6; }
"""

# viser flies its camera with the keys that drive the arm. Its hotkeys listen on <html> and its camera on the
# document, so stopping a key between the two leaves the view still. A clicked button gives up the focus, or Space
# would press it again. Only keys that move the arm repeat when held.
_SCRIPT = """
if (!document.getElementById("gh-style")) {
  document.title = "GhostHands";
  document.head.append(Object.assign(document.createElement("style"), {id: "gh-style", textContent: STYLE}));
  document.documentElement.addEventListener("keydown", (event) => {
    if (/^(Key[WASDQE]|Arrow.*)$/.test(event.code)) event.stopPropagation();
  });
  window.addEventListener("keydown", (event) => {
    const typing = event.target.matches("input, textarea");
    if (event.repeat && !typing && /^[ rkxnctlyf]$/i.test(event.key)) event.stopPropagation();
  }, true);
  document.addEventListener("click", (event) => event.detail && event.target.closest("button")?.blur());
}
"""


def set_up_page(server: LocalServer) -> None:
    server.gui.configure_theme(dark_mode=True, show_logo=False, show_share_button=False, brand_color=(59, 130, 246))
    server.gui.main_panel.dock_right()
    server.gui.main_panel.set_width(290)
    server.run_in_every_page(_SCRIPT.replace("STYLE", json.dumps(_STYLE)))
