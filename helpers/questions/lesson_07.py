"""Questions for "A hidden layer"."""

from ..exercises.lesson_07 import relu_draft
from . import Choice, Counterexample, Number, Written

QUESTIONS = [
    Number(
        "recall_gradient_shape",
        [64, 10],
        "Every weight has one slope, so the gradient has the weights' shape. The product XᵀG "
        "sums over the 100 examples.",
        wrong=[
            ([100, 10], "That is the signal at the scores. The examples all share the weights."),
            ([10, 64], "In XW, the weights have a row for each feature."),
            ([100, 64], "That is the shape of the features. How many weights are there?"),
        ],
    ),
    Number(
        "recall_measured_slope",
        2,
        "The loss rises by 0.04 between two points that are 0.02 apart.",
        wrong=[
            (4, "The two points are 0.01 to each side. How far apart are they?"),
            (0.04, "That is the change in the loss. Divide it by the change in the weight."),
            (-2, "The loss is higher where the weight is higher, so the slope is positive."),
        ],
    ),
    Choice(
        "linear_on_rings",
        right="a",
        replies={
            "a": "Its borders are straight lines, and each ring looks the same from every side. "
            "So no direction lowers the loss much, and training leaves the weights near 0.",
            "b": "No straight line has the core on one side and a whole ring on the other. Is "
            "any direction better than its opposite?",
            "c": "Steps only move the borders. What shape has the place where two linear scores "
            "are equal?",
        },
    ),
    Number(
        "two_linear_layers",
        [[3, 2], [1, 1]],
        "(xW₁)W₂ = x(W₁W₂), for any weights. So two linear layers, or a hundred, are one linear "
        "layer, and their borders are still straight.",
        wrong=[
            ([[1, 2], [1, 3]], "That is W₂W₁. The order matters, and x meets W₁ first."),
            ([[1, 0], [0, 1]], "You multiplied entry by entry. Follow x = [1, 0] through both."),
            ([[2, 2], [1, 2]], "You added them. But the second layer acts on the first's result."),
        ],
    ),
    Number(
        "across_the_relu",
        [-0.4, 0, 0.6],
        "Where `a` is positive, `h` follows with slope 1, so the signal passes unchanged. At −3, "
        "`h` is still 0 after a tiny rise, so the slope is 0, whatever signal arrives.",
        wrong=[
            ([-0.4, -0.7, 0.6], "Raise the middle `a` from −3 to −2.99. Does its `h` change?"),
            ([0, 0, 0.6], "The first unit is on: raising `a` raises `h`, and the loss falls."),
            ([-0.8, 0, 0.3], "You multiplied by the values. The chain rule needs their slopes."),
            ([1, 0, 1], "Those are the ReLU's own slopes. Multiply each by the arriving signal."),
        ],
    ),
    Counterexample(
        "expose_relu_backward",
        "relu_backward",
        relu_draft,
        "The draft looks at the sign of the signal, and never at `hidden`. It stops a negative "
        "signal at a unit that is on, and passes a positive one at a unit that is off.",
        requires=[
            (lambda signal, hidden: (hidden >= 0).all(), "after a ReLU, no value is negative.")
        ],
    ),
    Choice(
        "start_from_zeros",
        right="d",
        replies={
            "a": "To reach the first layer, the signal must cross W₂ and the ReLU. What is left?",
            "b": "The signal at the scores is not zero. Does every gradient multiply it by zero?",
            "c": "The gradient for W₂ is its input times the signal. What is that input, h?",
            "d": "h is 0, so W₂ gets no gradient, and the signal cannot cross a W₂ of zeros. "
            "Random weights end this, and also let each unit learn something different.",
        },
    ),
    Choice(
        "where_the_layer_helps",
        right="b",
        replies={
            "a": "The linear model has a set of weights for each class, so more classes give it "
            "more weights too. Which classes are hard to describe with one set?",
            "b": "A linear model has one set of weights for each class, which suits one shape. "
            "Hidden units can each look for a shape, and the second layer can add them up.",
            "c": "The same features can make one question easy for straight borders, and another "
            "hard. It depends on which pictures must end up together.",
        },
    ),
    Number(
        "leaky_relu",
        [-4, 0.5],
        "Each signal is multiplied by the slope at that unit's `a`: 1 at 2, and 0.1 at −3. So "
        "some signal always gets through.",
        wrong=[
            ([-0.4, 5], "You sent the signal forward through the unit. Its slope depends on `a`."),
            ([-4, 0], "That is the plain ReLU. The leaky one is not flat below 0."),
            ([-8, -1.5], "You multiplied by the units' values. The chain rule needs their slopes."),
        ],
    ),
    Choice(
        "unit_that_is_always_off",
        right="c",
        replies={
            "a": "That might lower the loss, but descent only feels tiny changes. After a tiny "
            "change, the unit is still off.",
            "b": "Nothing in our loss pulls weights towards 0. That would need a penalty.",
            "c": "No example lets a signal through, so their gradient is 0 at every step. This "
            "is called a dead unit.",
            "d": "Each unit has its own signal. What reaches the weights of this one?",
        },
    ),
    Written(
        "explain_backpropagation",
        "The weight changes one unit's `a`, and so its `h`, which changes every score. Going "
        "back, (p − Y) / N is multiplied by the unit's row of W₂ and added up, since that is how "
        "much `h` moves each score. Next comes 1 or 0, the slope of the ReLU. Last comes the "
        "weight's input, since that is how much the weight moves `a`. All examples add up.",
    ),
]
