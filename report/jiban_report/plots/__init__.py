"""The figures. Each function returns finished markup, which is empty if there is nothing to show.
Those of `methods` return a Chart, which gives the markup.

They exist only if UNAVAILABLE is empty, so call them through `attempt`.
"""

import logging
import warnings
from collections.abc import Callable

from ..markup import Html, note

__all__ = ["RECEIVER_PANELS", "SECTIONS", "UNAVAILABLE", "against_degree", "amplification", "attempt",
           "compared_spectra", "convergence", "damage_map", "drift", "each_degree", "envelopes", "histories",
           "input_motion", "input_spectra", "profile", "resolution", "section", "soil_curves", "strength",
           "suite_profiles", "suite_spectra", "surface_map"]

# Notices on font caches and the like would hide the message that the calling program looks for.
logging.getLogger("matplotlib").setLevel(logging.ERROR)

UNAVAILABLE = ""
try:
    from .city import damage_map, drift
    from .layers import profile, resolution, soil_curves, strength
    from .methods import against_degree, each_degree, envelopes
    from .receiver import RECEIVER_PANELS, compared_spectra
    from .section import SECTIONS, section
    from .series import convergence, histories, input_motion
    from .suite import amplification, input_spectra, suite_profiles, suite_spectra
    from .surface import surface_map
except Exception as error:  # A broken installation raises more than ImportError.
    UNAVAILABLE = (f"The report has no plots: {' '.join(str(error).split())}. "
                   "Install matplotlib (on Debian, python3-matplotlib).")


def attempt(subject: str, draw: Callable[[], Html]) -> Html:
    """The figure, or a note in its place."""
    if UNAVAILABLE:
        return Html()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return draw()
    except Exception as error:
        return note(f"The plot of {subject} could not be drawn: {type(error).__name__}: {error}")
