from gui.export.pdf import Section, pdf_of


def page_count(pdf):
    return pdf.count(b"/Type /Page\n")


def test_a_block_is_split_only_if_it_is_longer_than_a_page(qapp):
    def lines(count):
        return "<br>".join(["text"] * count)

    assert page_count(pdf_of("", [Section("", [lines(35)] * 3)])) == 3
    assert page_count(pdf_of("", [Section("", [lines(80)])])) == 2
