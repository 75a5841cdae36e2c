import json
import os
import sys
from pathlib import Path

import pytest
from pyspark.sql import SparkSession
from pyspark.sql.functions import expr

import birole


@pytest.fixture(scope="module")
def spark(program):
    program("java")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("SPARK_LOCAL_HOSTNAME", "127.0.0.1")
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        patch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
        builder = SparkSession.builder.master("local-cluster[2,1,1024]")
        for name, value in {
            "spark.driver.host": "127.0.0.1",
            "spark.ui.enabled": "false",
            "spark.cores.max": "2",
            "spark.scheduler.minRegisteredResourcesRatio": "1",
            "spark.sql.execution.arrow.maxRecordsPerBatch": "7",
            "spark.executorEnv.HF_HUB_OFFLINE": "1",
        }.items():
            builder = builder.config(name, value)
        with builder.getOrCreate() as session:
            yield session


def without_nulls(value):
    if isinstance(value, dict):
        return {key: without_nulls(item) for key, item in value.items() if item is not None}
    return [without_nulls(item) for item in value] if isinstance(value, list) else value


def test_rows_equal_the_commands_and_a_bad_row_has_an_error(spark, pairs, command):
    expected = [json.loads(line) for line in command(pairs, "label").splitlines()]
    rows = [*pairs, (None, "Hello."), ("长" * 5000, "Long."), ("坏", "Bad.")]
    df = spark.createDataFrame([(str(n), *row) for n, row in enumerate(rows, 1)], "id string, zh string, en string")
    df = df.withColumn("zh", expr("if(zh = '坏', cast(x'ff' as string), zh)"))
    labelled = birole.spark.label(df, "zh", "en")
    assert labelled.columns == ["id", "zh", "en", "birole"] and labelled.rdd.getNumPartitions() > 1
    results = [without_nulls({"id": id, **it.asDict(True)}) for id, it in labelled.select("id", "birole").collect()]
    assert results[:-3] == expected
    for result, words in zip(results[-3:], ["source is null", "limit", "UTF-8"], strict=True):
        assert words in result["error"]


def test_a_check_is_typed_and_a_wrong_option_fails_on_the_driver(spark):
    df = spark.createDataFrame([("他走了。", "He did not leave.")], ["text.zh", "en"]).coalesce(1)
    assert birole.spark.check(df, "text.zh", "en").select("birole.check.findings.kind").first()[0] == [
        "negation_gained"
    ]
    with pytest.raises(ValueError, match="inference"):
        birole.spark.label(df, "en", inference="both")


def test_columns_may_share_a_name_and_a_number_is_its_digits(spark):
    df = spark.createDataFrame([(1, 2, 2026, ["a"])], ["id", "id", "year", "words"]).coalesce(1)
    labelled = birole.spark.label(df, "year", model="small")
    assert labelled.columns == ["id", "id", "year", "words", "birole"]
    row = labelled.first()
    assert (row[0], row[1], row.birole.source.text) == (1, 2, "2026")
    for name, words in [("id", "several columns"), ("words", "type array")]:
        with pytest.raises(ValueError, match=words):
            birole.spark.label(df, name, model="small")


def test_events_are_rows_beside_their_own_columns(spark):
    pair = ("法院没有驳回上诉。", "The court did not reject the appeal.")
    df = spark.createDataFrame([("a", *pair), ("b", None, "Hi.")], ["lang", "zh", "en"]).coalesce(1)
    *rows, failed = (row.asDict(True) for row in birole.spark.events(df, "zh", "en", model="small").collect())
    own = {"lang_": "a", "zh": pair[0], "en": pair[1]}
    expected = [{**row, **own, "id": None} for row in birole.events([pair], model="small")]
    assert without_nulls(rows) == without_nulls(expected) and [row["negated"] for row in rows] == [True, True]
    assert (failed["lang_"], failed["error"]) == ("b", "the source is null")
