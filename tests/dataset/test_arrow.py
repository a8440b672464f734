import pyarrow as pa

from hayrick.dataset.arrow import to_table
from hayrick.dataset.formats import FORMAT_1
from support import make_rows


def test_the_table_is_the_one_that_pyarrow_makes():
    tasks = {"t": {"variant": "lwm", "retrieve": 2, "absent": 0.5}, "u": {"variant": "kamradt"}}
    rows = make_rows(None, tasks=tasks, language="ru", lengths=[0, "1k"], reserve=400)
    for some in (rows, rows[:1]):
        table = to_table(some, FORMAT_1.schema)
        table.validate(full=True)
        assert table.equals(pa.Table.from_pylist(some, FORMAT_1.schema))
