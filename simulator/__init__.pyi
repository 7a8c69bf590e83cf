# isort: skip_file
from .analysis.optimizing import Optimum as Optimum
from .analysis.population import PopulationModel as PopulationModel
from .analysis.run import Run as Run
from .api import (
    bundled as bundled,
    import_rasa as import_rasa,
    import_sgd as import_sgd,
    init as init,
    json_schema as json_schema,
    optimize as optimize,
    population as population,
    priorities as priorities,
    replay as replay,
    run as run,
    validate as validate,
)
from .charts.api import paths as paths
from .charts.traffic import Paths as Paths
from .checking.findings import Finding as Finding, Findings as Findings
from .checking.running import check as check
from .checking.saving import recheck as recheck
from .domains.mistakes import InputError as InputError
from .engines.call_model import CallModel as CallModel
from .fitting.comparing import Resemblance as Resemblance, compare as compare
from .fitting.fitted import Fit as Fit
from .fitting.fitting import fit as fit
from .fitting.resampling import Robustness as Robustness, resample as resample
from .logs.calls import Call as Call
from .logs.reading import read_logs as read_logs
from .logs.simulated import simulate_logs as simulate_logs
from .logs.writing import write_logs as write_logs
from .pages.playing import Situation as Situation, play as play
from .pages.report import Report as Report, report as report
from .pages.serving import serve as serve
from .results.estimates import Estimate as Estimate
from .results.metrics import Group as Group, Result as Result
from .results.transcript import NamedAct as NamedAct, Transcript as Transcript
from .study import Study as Study, load as load
from .tracking.api import (
    apply_tracker as apply_tracker,
    compare_trackers as compare_trackers,
    load_tracker as load_tracker,
    score_tracker as score_tracker,
    train_tracker as train_tracker,
)
from .tracking.beliefs import Belief as Belief
from .tracking.models import TrackerModel as TrackerModel
from .tracking.scores import TrackerScore as TrackerScore
