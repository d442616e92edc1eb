import pytest

from zhengzi import Corrector


@pytest.mark.parametrize(
    ("term", "before", "typo", "after"),
    [
        ("布洛芬", "先吃", "布洛分", "，再休息"),
        ("氯雷他定", "再吃", "绿雷它订", "。"),
        ("云岚科技", "今天", "云蓝科技", "发布了新产品"),
        ("云岚科技", "今天", "运蓝可技", "发布了新产品"),  # every character
        ("重庆银行", "他在", "崇庆银航", "上班"),  # polyphones
        ("单雄信", "", "善雄信", "是隋唐人物"),  # a surname's reading
        ("拼多多", "在", "品朵多", "上买的"),
        ("辉瑞制药", "这是", "飞瑞制药", "的产品"),  # f for h
        ("迁徙", "候鸟每年", "迁徒", "到南方"),  # shape
        ("氯雷他定", "再吃", "氮雷他订", "。"),  # shape and sound
        ("蒋喆宇", "负责人是", "蒋哲宇", "。"),  # outside the model's vocabulary
        ("维生素C", "多吃", "维生速C", ""),
        ("迫不及待", "他", "迫不急待", "地出门"),  # common enough to be in the dictionary
        ("中华人民共和国民法典", "依据《", "中华人民共和国明法典", "》"),
    ],
)
def test_misspellings_are_pulled(scorer, term, before, typo, after):
    assert (
        Corrector(scorer, terms=[term]).correct(before + typo + after).text == before + term + after
    )


@pytest.mark.parametrize(
    ("term", "text"),
    [
        ("云岚科技", "云南科技馆今天开放"),
        ("衣见钟情", "他们一见钟情"),
        ("李明", "黎明时分我们出发"),
        ("他汀", "他听了很高兴"),
        ("布洛芬", "这个部落分为三支"),
        ("氯化钠", "氰化钠有剧毒"),
        ("支原体肺炎", "衣原体肺炎起病缓慢"),
        ("飞书", "并非书上说的那样"),
        ("岚", "天很蓝"),
    ],
)
def test_ordinary_text_is_left_alone(scorer, term, text):
    assert not Corrector(scorer, terms=[term]).correct(text).edits


def test_one_term_is_not_pulled_to_another(scorer):
    corrector = Corrector(scorer, terms=["云岚科技", "云蓝科技"])
    assert not corrector.correct("云蓝科技收购了云岚科技").edits


def test_the_closest_term_wins(scorer):
    corrector = Corrector(scorer, terms=["布诺粉", "布洛芬"])
    assert corrector.correct("先吃布洛分").text == "先吃布洛芬"
