<?xml version="1.0" encoding="UTF-8"?>
<TextureAtlas imagePath="atlas.png" width="30" height="202">
  <SubTexture name="idle_0" x="0" y="176" width="29" height="26" frameX="0" frameY="-6" frameWidth="32" frameHeight="32" pivotX="16" pivotY="32"/>
  <SubTexture name="jump_0000" x="0" y="0" width="30" height="29" frameX="0" frameY="-3" frameWidth="32" frameHeight="32" pivotX="16" pivotY="32"/>
  <SubTexture name="jump_0001" x="0" y="31" width="30" height="28" frameX="0" frameY="-3" frameWidth="32" frameHeight="32" pivotX="16" pivotY="32"/>
  <SubTexture name="run_0000" x="0" y="61" width="30" height="27" frameX="0" frameY="-5" frameWidth="32" frameHeight="32" pivotX="16" pivotY="32"/>
  <SubTexture name="run_0001" x="0" y="148" width="30" height="26" frameX="0" frameY="-6" frameWidth="32" frameHeight="32" pivotX="16" pivotY="32"/>
  <SubTexture name="run_0002" x="0" y="90" width="30" height="27" frameX="0" frameY="-5" frameWidth="32" frameHeight="32" pivotX="16" pivotY="32"/>
  <SubTexture name="run_0003" x="0" y="119" width="30" height="27" frameX="0" frameY="-4" frameWidth="32" frameHeight="32" pivotX="16" pivotY="32"/>
</TextureAtlas>
