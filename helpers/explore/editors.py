"""What a widget needs in an editor, where the kernel may go and the theme may be dark."""

import sys

from ..notebook.cells import notebook_path

# JupyterLab gives these classes to a widget whose kernel has gone, and to the error that it shows
# for a saved one. No Python runs by then, so CSS must show the picture and say what to do.
DEAD = ".jupyter-widgets-disconnected"
LOST = ".jp-OutputArea-output.jupyter-widgets"
WITHOUT_KERNEL = f"""<style>
.jp-OutputArea:has(.saved-picture) .jp-OutputArea-child:has({LOST}) {{display: none}}
.jp-OutputArea:has({LOST}) .saved-picture, .jp-OutputArea:has({LOST}, {DEAD}) .no-kernel
  {{display: block !important}}
.jp-OutputArea:has(.saved-picture) {DEAD}.widget-inline-hbox {{opacity: 0.4; pointer-events: none}}
.jp-OutputArea:has(.saved-picture) {DEAD}::before {{display: none}}
.jp-OutputArea:has(.saved-picture):has({DEAD}) {{display: flex; flex-direction: column}}
.jp-OutputArea:has({DEAD}) .jp-OutputArea-child:has(.no-kernel) {{order: -1}}
</style><div class="no-kernel" style="display:none"><b>Python has stopped or restarted.
To get the controls back, choose Run ▸ Run All Cells.</b></div>"""
# A menu's own arrow is black in every theme, and a readout's code looks like its other words.
LEGIBLE = """<style>
.jp-OutputArea:has(.saved-picture) .widget-dropdown > select
  {appearance: auto; background-image: none}
.jp-OutputArea:has(.saved-picture) .widget-html code
  {background: rgba(128,128,128,0.2); padding: 0 4px; font-style: normal}
</style>"""


def for_editors(picture: str) -> str:
    """Hidden while the widget lives. Only an editor needs it, and nbval would compare it."""
    if not notebook_path() and sys.platform != "emscripten":
        return ""
    source = f"data:image/png;base64,{picture}"
    image = f'<img class="saved-picture" style="display:none" alt="The figure" src="{source}">'
    return image + WITHOUT_KERNEL + LEGIBLE
