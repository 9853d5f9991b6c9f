"""The sm_90a set.  Importing a module registers its families, so this is their order."""
from . import products, bulk, tensors, clusters, scheduling  # noqa: F401
from .modelled import FAMILIES, array_bytes  # noqa: F401
