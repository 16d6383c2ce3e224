<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">
  <Lexicon id="mini" label="Mini" language="it" email="" license="CC0" version="1">
    <LexicalEntry id="mini-cane">
      <Lemma writtenForm="cane" partOfSpeech="n"/>
      <Form writtenForm="cagnolino"/>
      <Sense id="mini-cane-1" synset="mini-dog"/>
      <Sense id="mini-cane-2" synset="mini-gun-hammer"/>
    </LexicalEntry>
    <LexicalEntry id="mini-chiocciola">
      <Lemma writtenForm="chiocciola" partOfSpeech="n"/>
      <Sense id="mini-chiocciola-1" synset="mini-snail"/>
      <Sense id="mini-chiocciola-2" synset="mini-at-sign"/>
    </LexicalEntry>
    <LexicalEntry id="mini-lumaca">
      <Lemma writtenForm="lumaca" partOfSpeech="n"/>
      <Sense id="mini-lumaca-1" synset="mini-snail"/>
    </LexicalEntry>
    <Synset id="mini-dog" ili="i46360" partOfSpeech="n"/>
    <Synset id="mini-gun-hammer" ili="i54585" partOfSpeech="n"/>
    <Synset id="mini-snail" ili="i45553" partOfSpeech="n"/>
    <Synset id="mini-at-sign" ili="" partOfSpeech="n">
      <Definition>il simbolo che separa il nome dal dominio in un indirizzo di posta elettronica</Definition>
      <Example>Scrivi il nome, poi la chiocciola e il dominio.</Example>
    </Synset>
  </Lexicon>
</LexicalResource>
