"""Each dialect turns the messages under its address prefixes into calls on the router."""

from tdg_runtime.osc.dialects.base import Dialect
from tdg_runtime.osc.dialects.floats import Floats
from tdg_runtime.osc.dialects.native import Native
from tdg_runtime.osc.dialects.tuio import Tuio
from tdg_runtime.osc.dialects.vmc import Vmc
from tdg_runtime.osc.dialects.wekinator import Wekinator

# The first whose prefix fits gets the message.
DIALECTS: dict[str, type[Dialect]] = {
    "tdg": Native,
    "wekinator": Wekinator,
    "tuio": Tuio,
    "vmc": Vmc,
    "floats": Floats,
}
