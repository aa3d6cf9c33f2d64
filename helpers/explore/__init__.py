"""The lessons' widgets and pictures. Call one on the last line of a cell to show it."""

from .charts import curves, spread
from .lesson_01 import batch_picture, temperature_triangle, three_scores
from .lesson_02 import common_shift, smooth_maximum
from .lesson_03 import betting_game, cost_curve, loss_against_margin
from .lesson_04 import averaged_twice, descent_race, gradient_bars, step_size
from .lesson_05 import can_steps, can_triangle
from .lesson_06 import confusion_picture, try_a_message
from .lesson_07 import decision_regions, digit_pictures, points, signal_through_gates
from .lesson_08 import fixed_and_broken, reliability
