import pytest

WRAPPED = [
    "我们明天因\n该去公园散步。",
    "过去一年，我们认真落实各项工\n作安排，取得了很好的成绩，也发\n现了一些问题。",
    "图书馆每天早上八点准时开\n门以后读者可以凭证借阅各\n类书籍。",
    "1. 请大家提前到场，并且按时参\n   加会议。",
    "\u3000\u3000他犹豫了很久，最后还是答\n应了。",
]
SEPARATE = [
    "张三\n李四\n王五",
    "张三\n李四\n以上人员请到场。",
    "床前明月光\n疑是地上霜\n举头望明月\n低头思故乡",
    "一、会议安排\n会议于九点开始。",
    "（一）准备材料，填好表格\n（二）提交申请。",
    "甲：你来了，请坐\n乙：好的，谢谢。",
    "今天天气很好我们出去玩吧\n明天可能下雨记得带伞",
]


@pytest.mark.parametrize("name", ["a.txt", "a.md"])
@pytest.mark.parametrize("source", WRAPPED)
def test_a_wrapped_sentence_is_read_as_one(texts, name, source):
    (text,) = texts(name, source)
    assert text.strip().removeprefix("1. ") == "".join(source.split()).removeprefix("1.")


@pytest.mark.parametrize("name", ["a.txt", "a.md"])
@pytest.mark.parametrize("source", SEPARATE)
def test_separate_lines_stay_apart(texts, name, source):
    assert texts(name, source) == source.split("\n")


@pytest.mark.parametrize(
    "source",
    [
        "会议通知\n会议将于明天上午九点在三楼举行。",
        "稳中求进，再创佳绩\n过去一年，我们认真落实各项工作安排，取得了很好的成绩。",
        "关于做好年底安全检查的通知\n\u3000\u3000各部门要认真检查。",
        "这家店不错，下次再来\n服务很好，菜也好吃",
    ],
)
def test_headings_and_rows_of_plain_text_stay_apart(texts, source):
    assert texts("a.txt", source) == source.split()


def test_english_words_keep_their_space(texts):
    assert texts("a.md", "我们在用，Visual\nStudio写代码。") == ["我们在用，Visual Studio写代码。"]
