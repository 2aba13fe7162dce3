import pytest
from PIL import Image

from teachgym.ui.plots import Chart, Panel, Series, save_chart


@pytest.mark.parametrize("panels", [1, 3, 4])
def test_a_figure_fills_a_slide(tmp_path, panels):
    panel = Panel("title", "x", "y", [Series("line", [0, 1], [1, 0])])
    save_chart(Chart("name", "title", "caption", [panel] * panels), tmp_path / "chart.png")
    with Image.open(tmp_path / "chart.png") as figure:
        assert figure.size == (2560, 1440)
