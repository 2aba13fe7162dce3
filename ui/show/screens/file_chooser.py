"""A plain file chooser."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from teachgym.errors import InputError
from teachgym.ui.show.app import App, Screen
from teachgym.ui.show.language import phrase
from teachgym.ui.show.logic.user_files import folder_entries
from teachgym.ui.show.paint import theme, widgets
from teachgym.ui.show.paint.canvas import CENTRE, Canvas
from teachgym.ui.show.paint.controls import Item
from teachgym.ui.show.paint.theme import DIM, GOLD, ICE, WHITE
from teachgym.ui.show.paint.widgets import Button

_LIST = "files"


class FileChooser(Screen):
    def __init__(self, app: App, choose: Callable[[Path], object]) -> None:
        super().__init__(app)
        self._choose = choose
        self.folder = Path.cwd()
        self.entries: list[tuple[Path, bool]] = []
        self._enter(self.folder)

    def draw(self, canvas: Canvas) -> None:
        canvas.studio()
        rest = widgets.header(canvas, phrase("watch.open"), phrase("files.about"), self.app.pop)
        footer, rest = rest.cut_bottom(40, 10)
        top, inside = widgets.panel(canvas, rest.at_most(860, rest.h)).cut_top(30, 8)
        folder = str(self.folder)
        canvas.text(folder if len(folder) <= 76 else "…" + folder[-75:], top, 18, GOLD)
        if not self.entries:
            canvas.text(phrase("files.empty"), inside, 18, DIM, align=CENTRE)
        for row, place in widgets.scrolling(canvas, _LIST, inside, len(self.entries), inside.h / (inside.h // 38)):
            path, is_folder = self.entries[row]
            action = partial(self._enter if is_folder else self._choose, path)
            widgets.pressable(canvas, Item(_LIST, row), place.inset(0, 2), action, skin=theme.QUIET, radius=8)
            icon, name = place.inset(12, 7).cut_left(22, 6)
            canvas.text("▸" if is_folder else "▤", icon, 17, GOLD if is_folder else DIM)
            canvas.text(path.name + "/" * is_folder, name, 17, ICE if is_folder else WHITE)
        parent = self.folder.parent
        up = Button(phrase("files.up"), partial(self._enter, parent) if parent != self.folder else None, "backspace")
        widgets.button_row(canvas, footer, [up, Button(phrase("files.home"), lambda: self._enter(Path.home()), "h")])

    def _enter(self, folder: Path) -> None:
        try:
            self.folder, self.entries = folder, folder_entries(folder)
        except InputError as error:
            self.app.notify(str(error))
        self.controls.rewind(_LIST)
        self.controls.focus = Item(_LIST, 0) if self.controls.focus and self.entries else None
