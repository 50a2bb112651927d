"""Long sequences of memory calls, each with its right answer, for `scenarios/memory-walks.yaml`.

`verify` makes a certificate's calls anew, so what these functions return for given arguments must
not change once it is released. A better walk gets a function of its own.
"""

from ....language.functions import Functions
from .counting import countings
from .routes import drill, walk

FUNCTIONS: Functions = {function.__name__: function for function in (countings, drill, walk)}
