"""scikit-learn's own checks of every public estimator."""

import pytest
import riemetric as rm
from sklearn.base import BaseEstimator
from sklearn.utils import estimator_checks

ESTIMATORS = [
    kind
    for kind in (getattr(rm, name) for name in rm.__all__)
    if isinstance(kind, type) and issubclass(kind, BaseEstimator)
]

# The other checks feed tables, which only XQDA and GMML take.
WITHOUT_DATA = [
    "check_estimator_cloneable",
    "check_estimator_repr",
    "check_no_attributes_set_in_init",
    "check_parameters_default_constructible",
    "check_get_params_invariance",
    "check_set_params",
    "check_do_not_raise_errors_in_init_or_set_params",
    "check_valid_tag_types",
    "check_mixin_order",
]


@pytest.mark.parametrize("kind", ESTIMATORS)
def test_follows_the_estimator_conventions(kind):
    for check in WITHOUT_DATA:
        getattr(estimator_checks, check)(kind.__name__, kind())


@pytest.mark.parametrize("estimator", [rm.XQDA(), rm.GMML()], ids=repr)
def test_estimators_of_tables_pass_every_check(estimator):
    estimator_checks.check_estimator(estimator, on_skip=None)
